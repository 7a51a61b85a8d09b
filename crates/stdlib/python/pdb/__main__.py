"""`python -m pdb`."""

from pdb import main  # type: ignore[attr-defined, unused-ignore]

main()
