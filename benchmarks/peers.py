"""The same jobs for cddlib's exact mode and SciPy's floats, each called as its users would."""

import cdd
import cdd.gmp
import numpy as np
from scipy.optimize import linprog


def cdd_matrix(size, bounds):
    """The pmfs with ``E(gamble) >= price`` for each pair, as natural rational rows."""
    rows = [[-1] + [1] * size]
    rows += [[0] + [int(i == j) for j in range(size)] for i in range(size)]
    rows += [[-price, *gamble] for gamble, price in bounds]
    return cdd.gmp.matrix_from_array(
        rows, lin_set={0}, rep_type=cdd.RepType.INEQUALITY, obj_type=cdd.LPObjType.MIN
    )


def cdd_lower(matrix, gamble):
    """The least expectation, or None if there is no pmf."""
    matrix.obj_func = [0, *gamble]
    program = cdd.gmp.linprog_from_matrix(matrix)
    cdd.gmp.linprog_solve(program)
    return program.obj_value if program.status == cdd.LPStatusType.OPTIMAL else None


def cdd_lowers(size, bounds, gambles):
    matrix = cdd_matrix(size, bounds)
    return [cdd_lower(matrix, gamble) for gamble in gambles]


def cdd_vertices(size, bounds):
    generators = cdd.gmp.copy_generators(cdd.gmp.polyhedron_from_matrix(cdd_matrix(size, bounds)))
    return [tuple(row[1:]) for row in generators.array]


def cdd_hull(pmfs):
    """The extreme ones among these pmfs, sorted, and the bounds that describe their hull."""
    rows = [[1, *pmf] for pmf in sorted(set(pmfs))]
    matrix = cdd.gmp.matrix_from_array(rows, rep_type=cdd.RepType.GENERATOR)
    cdd.gmp.matrix_redundancy_remove(matrix)
    sides = cdd.gmp.copy_inequalities(cdd.gmp.polyhedron_from_matrix(matrix))
    signs = [(1, -1) if row in sides.lin_set else (1,) for row in range(len(sides.array))]
    bounds = [
        ([sign * entry for entry in row[1:]], -sign * row[0])
        for row, own in zip(sides.array, signs, strict=True)
        for sign in own
    ]
    return sorted(tuple(row[1:]) for row in matrix.array), bounds


def as_floats(bounds, gambles):
    """SciPy's input. It is made outside the timing, which favours SciPy."""
    rows = np.array([[float(price - value) for value in gamble] for gamble, price in bounds])
    return rows, np.array(gambles, dtype=float)


def scipy_lowers(rows, gambles):
    zeros, ones = np.zeros(len(rows)), np.ones((1, rows.shape[1]))
    return [linprog(gamble, rows, zeros, ones, [1]).fun for gamble in gambles]
