"""The baseline for speed: a truncated HO-SVD of a three-way tensor, with SciPy's sparse tools.

usage: scipy_hosvd.py FILE.tns RANK

It prints the fit, 1 - |X - model| / |X|. To be a fair peer it does what an expert would: each
unfolding keeps only the columns that have entries, ARPACK works on the Gram operator without
forming it, and the core takes one matrix product for each slice.
"""

import sys
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import LinearOperator, eigsh

Indices = NDArray[np.int64]
Values = NDArray[np.float64]


def unfold(cells: Indices, values: Values, mode: int) -> tuple[Any, Indices, Indices]:
    """The unfolding along `mode`, and the indices of the other two modes for each column."""
    major, minor = (cells[:, other] for other in range(3) if other != mode)
    minor_size = minor.max() + 1
    fibers, columns = np.unique(major * minor_size + minor, return_inverse=True)
    major_of_column, minor_of_column = np.divmod(fibers, minor_size)
    return csr_matrix((values, (cells[:, mode], columns))), major_of_column, minor_of_column


def left_singular_vectors(matrix: Any, rank: int) -> Values:
    """The `rank` leading left singular vectors, in descending order of singular value."""
    transposed = matrix.T.tocsr()
    rows = matrix.shape[0]
    gram = LinearOperator((rows, rows), matvec=lambda x: matrix @ (transposed @ x), dtype=float)
    _, vectors = eigsh(gram, k=rank, tol=1e-8, v0=np.random.default_rng(0).standard_normal(rows))
    return np.ascontiguousarray(vectors[:, ::-1])


def hosvd_fit(cells: Indices, values: Values, rank: int) -> float:
    """`cells` has a row of three indices, from 0, for each value."""
    factors = []
    for mode in range(3):
        unfolding, first_of_column, second_of_column = unfold(cells, values, mode)
        factors.append(left_singular_vectors(unfolding, rank))

    # The last unfolding's columns are sorted by the first mode, so each slice is one run of them.
    projected = unfolding.T @ factors[2]
    bounds = np.searchsorted(first_of_column, np.arange(len(factors[0]) + 1))
    slices = np.empty((len(factors[0]), rank * rank))
    for index in range(len(factors[0])):
        run = slice(bounds[index], bounds[index + 1])
        slices[index] = (factors[1][second_of_column[run]].T @ projected[run]).ravel()
    core = factors[0].T @ slices

    kept_share = np.square(core).sum() / np.square(values).sum()
    return float(1 - np.sqrt(1 - kept_share))


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    rows = pd.read_csv(sys.argv[1], sep=" ", header=None).to_numpy()
    print(hosvd_fit(rows[:, :3].astype(np.int64) - 1, rows[:, 3].astype(float), int(sys.argv[2])))


if __name__ == "__main__":
    main()
