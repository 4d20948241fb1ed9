target_sources(tilefit-objects PRIVATE Column.c CompiledKernel.c CompiledReport.c Convention.c Experts.c File.c
  FileName.c FileReport.c JSONOutline.c JSONReader.c KernelName.c Launcher.c Record.c Release.c
  Rewrite.c
  RowConvention.c RowHelion.c RowKeys.c RowProblem.c RowQuery.c RowRepair.c RowRetune.c RowTile.c
  RowTypes.c Stream.c TableReader.c TTGIR.c)
