//===- RowHelion.h - Reading a config as Helion does --------------*- C -*-===//

#ifndef TILEFIT_TUNINGFILE_ROWHELION_H
#define TILEFIT_TUNINGFILE_ROWHELION_H

#include "TuningFile/RowTile.h"

/// Leaves out the batch's block, which comes first in a batched product.
void tf_helion_drop_batch_block(tf_row_t *row);

bool tf_helion_has_matrix_block(const tf_row_t *row);

/// Sets the kernel's style, and whatever Helion puts in place of the row's own
/// warps and stages. It comes before the tile is read.
void tf_helion_read_keys(tf_row_t *row);

#endif // TILEFIT_TUNINGFILE_ROWHELION_H
