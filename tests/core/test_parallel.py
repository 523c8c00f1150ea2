import threading

import pytest
from threadpoolctl import threadpool_limits

from coufc.core.parallel import map_pieces, row_blocks


@pytest.mark.parametrize("threads", [1, 3])
def test_results_keep_their_order_when_work_is_spread_twice(threads):
    with threadpool_limits(threads):
        table = map_pieces(lambda i: map_pieces(lambda j: i * j, range(20)), range(30))
    assert table == [[i * j for j in range(20)] for i in range(30)]


def test_pieces_run_at_once_and_a_helpers_error_reaches_the_caller():
    both_running = threading.Barrier(2, timeout=30)

    def work(_):
        both_running.wait()
        if threading.current_thread() is not caller:
            raise IndexError("from the helper")

    caller = threading.current_thread()
    with threadpool_limits(2), pytest.raises(IndexError, match="from the helper"):
        map_pieces(work, range(2))


@pytest.mark.parametrize(("n", "most"), [(0, 5), (5, 5), (11, 5), (3, 0)])
def test_blocks_cover_each_row_once(n, most):
    blocks = [range(n)[rows] for rows in row_blocks(n, most)]
    assert [row for block in blocks for row in block] == list(range(n))
    assert max(map(len, blocks)) <= max(most, 1)
