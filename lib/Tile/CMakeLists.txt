target_sources(tilefit-objects PRIVATE Alternatives.c Attention.c Backend.c Env.c Geometry.c Occupancy.c Parse.c
  Placement.c Plan.c Rearrange.c RegisterRule.c Registers.c Report.c Resources.c Rules.c
  SharedInput.c Tile.c)
