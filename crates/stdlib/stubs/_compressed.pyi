from crates.stdlib.python._compressed import *
