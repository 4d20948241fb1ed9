target_sources(tilefit-objects PRIVATE Baseline.c Complete.c Decoding.c Narrowing.c Repair.c Search.c Shortlist.c Sizes.c
  Specialized.c Variants.c)
