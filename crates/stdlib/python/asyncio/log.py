"""Where asyncio reports what has nowhere else to go."""

import logging

logger = logging.getLogger("asyncio")
