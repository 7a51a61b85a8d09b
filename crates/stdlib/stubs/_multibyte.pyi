from typing import Any

Table: Any
