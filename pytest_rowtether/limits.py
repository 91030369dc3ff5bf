"""Input past these limits is refused. docs/formats.md lists them."""

MIB = 1 << 20

FILE_BYTES = 1024 * MIB
CELL_BYTES = 16 * MIB
PROFILE_BYTES = MIB
NESTING = 64
COLUMNS = 4096
