target_sources(tilefit-objects PRIVATE Attention.c Block.c Cost.c Decoding.c Demand.c Machine.c
  Specialized.c)

# Fused multiply-adds would let rankings differ between machines.
target_compile_options(tilefit-objects PRIVATE -ffp-contract=off -fno-math-errno)
