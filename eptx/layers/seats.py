"""Lets many sequences (beams, phrases, programs) read what was computed once for their problem, without copies."""

from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True)
class Seats:
    """A place for each of n sequences in a grid of (problems, width). By default, each problem has one sequence."""

    owners: Tensor | None = None  # (n,): the problem of each
    places: Tensor | None = None  # (n,), in the flattened grid
    problems: int = 0
    width: int = 1

    @classmethod
    def of(cls, owners: Tensor, problems: int) -> "Seats":
        columns = (owners[:, None] == owners).tril(-1).sum(dim=1)
        width = int(columns.max()) + 1
        return cls(owners, owners * width + columns, problems, width)

    def owners_of(self, sequences: Tensor) -> Tensor:
        return sequences if self.owners is None else self.owners[sequences]

    def own(self, shared: Tensor) -> Tensor:
        """(problems, ...) -> (n, ...). It copies, so it is for small tensors."""
        return shared if self.owners is None else shared.index_select(0, self.owners)

    def spread(self, vectors: Tensor) -> Tensor:
        """(n, steps, size) -> (problems, width * steps, size)"""
        if self.places is None:
            return vectors
        grid = vectors.new_zeros(self.problems * self.width, *vectors.shape[1:])
        return grid.index_copy_(0, self.places, vectors).view(self.problems, -1, vectors.shape[-1])

    def collect(self, grid: Tensor) -> Tensor:
        """Undoes `spread`."""
        if self.places is None:
            return grid
        return grid.reshape(self.problems * self.width, -1, grid.shape[-1]).index_select(0, self.places)

    def products(self, queries: Tensor, keys: Tensor) -> Tensor:
        """(n, steps, size) with (problems, entries, size) -> (n, steps, entries)"""
        return self.collect(self.spread(queries) @ keys.mT)

    def look_up(self, table: Tensor, index: Tensor) -> Tensor:
        """(problems, entries, size) at (n, steps) -> (n, steps, size)"""
        if self.owners is None:
            return table.gather(1, index[..., None].expand(-1, -1, table.shape[-1]))
        return table[self.owners[:, None], index]
