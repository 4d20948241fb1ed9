"""dynamic.py LIBRARY FOLDER: watches what dynamic.mlir's library launches on a stand-in driver."""

import ctypes
import sys
import unittest

import stand_in

driver = stand_in.Driver(sys.argv[2], "cuda")
driver.settings.capability = 90
library = ctypes.CDLL(sys.argv[1])
# The stand-in runs no kernel, so any address will do.
*BUFFERS, WORKSPACE = (n << 48 for n in range(1, 5))


def words(*values):
    return (ctypes.c_int64 * len(values))(*values)


def launches(name, size):
    seen = []
    driver.launch = lambda launch: seen.append(launch.function.contents.name)
    run = library[f"{name}_run"]
    assert run(None, ctypes.c_void_p(WORKSPACE), words(*BUFFERS), words(size, size)) == 0
    return seen


class Choices(unittest.TestCase):
    def test_k_is_split_if_the_rows_cannot_fill_the_chip(self):
        counts = [len(launches("rows", rows)) for rows in (0, 1, 33, 257, 8000, 20001, 10**6)]
        self.assertEqual(counts, [0, 2, 2, 2, 1, 1, 1])

    def test_there_are_few_plans(self):
        kernels = {launches("rows", rows)[0] for rows in range(1, 70000, 29)}
        self.assertIn(len(kernels), range(4, 25))

    def test_only_few_rows_take_a_workspace(self):
        self.assertGreater(library.rows_workspace_bytes(words(1, 1)), 0)
        self.assertEqual(library.rows_workspace_bytes(words(2**30, 2**30)), 0)

    def test_only_rows_of_an_odd_length_are_copied(self):
        counts = [len(launches("depth", depth)) for depth in (8, 1000, 1001, 1004)]
        self.assertEqual(counts, [1, 1, 2, 2])

    def test_a_static_size_beyond_tma_runs(self):
        self.assertEqual(len(launches("long", 0)), 1)

    def test_a_dynamic_size_beyond_tma_is_refused(self):
        self.assertEqual(len(launches("joined", 2**29 - 1)), 1)
        self.assertEqual(library.joined_workspace_bytes(words(2**29, 2**29)), -1)
        library.joined_error.restype = ctypes.c_char_p
        self.assertIn(b"2147483648 elements along one dimension", library.joined_error())


unittest.main(argv=sys.argv[:1])
