from typing import Any

Scanner: Any
