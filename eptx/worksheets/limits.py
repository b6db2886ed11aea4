"""How large a file may be: far above any real worksheet, and small enough to read in seconds."""

from .sheet import SheetError

MAX_BYTES = 50_000_000  # a workbook's, once unpacked
MAX_PROBLEMS = 100_000
MAX_ROWS = 1_048_576  # empty ones too; as in Excel
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 2_000_000
MAX_CELL_CHARACTERS = 32_767  # as in Excel
MAX_LINE_CHARACTERS = 1_000_000


def check_limit(count: int, limit: int, unit: str, subject: str = "it") -> None:
    if count > limit:
        raise SheetError(f"{subject} has more than {limit:,} {unit}, which is the limit")
