"""What is known about the samples apart from the views: a sheet, batches and survival."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from coufc.core.dataset import Array, Dataset
from coufc.core.errors import InputError
from coufc.explain.survival import Survival
from coufc.read.cells import as_text
from coufc.read.parts import listing
from coufc.read.sheet import read_sheet

ANNOTATED = (".h5ad", ".h5mu")


@dataclass(eq=False)
class Design:
    """A sample sheet with a row for each sample, and the columns that have a special meaning.

    Only the batches may enter a fit.
    """

    sheet: pd.DataFrame
    batch: str | None = None
    survival: Survival | None = None

    @classmethod
    def read(
        cls,
        dataset: Dataset,
        samples: str | Path | None = None,
        batch: str | None = None,
        survival: Sequence[str] | None = None,
        files: Iterable[str | Path] = (),
    ) -> "Design":
        """Read the sheet `samples`, and check the columns that `batch` and `survival` name.

        Without a sheet, the first AnnData or MuData among the views' `files` gives its `obs`.
        """
        annotated = (file for file in files if Path(file).suffix.lower() in ANNOTATED)
        samples = samples or next(annotated, None)
        if samples is not None:
            sheet = read_sheet(samples, dataset.samples, by_position=dataset.sample_ids is None)
            if Path(samples).suffix.lower() == ".h5mu":  # has 'donor' again as 'rna:donor'
                again = {name for name in sheet if name.partition(":")[2] in sheet}
                sheet = sheet.drop(columns=again - {batch, *(survival or ())})
            return cls.of(sheet, str(samples), batch, survival)
        if batch or survival:
            raise InputError(
                "Batches and survival are columns of a sample sheet, but there is none. Give one "
                "with --samples, or with `samples` in the config."
            )
        return cls(pd.DataFrame(index=dataset.samples))

    @classmethod
    def of(
        cls,
        sheet: pd.DataFrame,
        source: str,
        batch: str | None = None,
        survival: Sequence[str] | None = None,
    ) -> "Design":
        """Check the named columns of a sheet that has a row for each sample, in order."""
        for column in (batch, *(survival or ())):
            if column is not None and column not in sheet:
                raise InputError(
                    f"{source} has no column '{column}'. Choose among: {listing(sheet, 40)}."
                )
        if batch and len(gaps := sheet.index[sheet[batch].isna()]):
            raise InputError(
                f"{source} gives no '{batch}' for {len(gaps):,} sample(s): {listing(gaps, 5)}. "
                "Give every sample a batch."
            )
        if not survival:
            return cls(sheet, batch)
        time, event = survival
        return cls(sheet, batch, Survival.of(sheet[time], sheet[event], source))

    @property
    def batches(self) -> Array | None:
        """Each sample's batch, as `fit` takes them."""
        return as_text(self.sheet[self.batch]) if self.batch else None

    @property
    def notes(self) -> list[str]:
        """Sentences on how the sheet was understood."""
        notes = self.sheet.attrs.get("notes", [])
        return [*notes, self.survival.summary] if self.survival else list(notes)
