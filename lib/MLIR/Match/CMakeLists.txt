target_sources(tilefit-mlir-objects PRIVATE Attention.c Body.c Contraction.c Convolution.c Element.c
  Formula.c Index.c Inputs.c Opcode.c OtherForms.c Problem.c Shape.c Softmax.c Structured.c View.c
  Work.c)
