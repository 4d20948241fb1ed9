//===- Spills.c - What a compiled kernel spills ---------------------------===//

#include "MLIR/Passes/Spills.h"

#include "Support/Math.h"
#include "Tile/Report.h"
#include "mlir-c/Dialect/GPU.h"

#include <elf.h>
#include <inttypes.h>

/// Returns false, and copies nothing, if `bytes` end too soon.
static bool read_at(tf_string_t bytes, size_t offset, void *out, size_t size) {
  if (offset > bytes.length || size > bytes.length - offset)
    return false;
  memcpy(out, bytes.data + offset, size);
  return true;
}

/// AMD's metadata is YAML in assembly, and MessagePack in a code object.
static int64_t scratch_bytes(tf_string_t object) {
  enum { UINT8 = 0xcc, UINT32 = 0xce };
  while (object.length &&
         !tf_string_drop_prefix(&object, ".private_segment_fixed_size"))
    object = (tf_string_t){object.data + 1, object.length - 1};
  int64_t bytes = 0;
  tf_string_t line;
  if (tf_string_drop_prefix(&object, ": ") &&
      tf_string_next(&object, "\n", &line))
    return tf_string_to_integer(tf_string_trim(line), &bytes) ? bytes : 0;
  uint8_t tag, digit;
  if (!read_at(object, 0, &tag, 1) || tag > UINT32)
    return 0;
  if (tag < UINT8)
    return tag;
  for (size_t i = 1; i <= 1U << (tag - UINT8) && read_at(object, i, &digit, 1);
       ++i)
    bytes = bytes << TF_BITS_PER_BYTE | digit;
  return bytes;
}

/// A cubin's first section of attributes is that of the whole file. Source:
/// the cubins of ptxas 13.0, beside the stack frames that it reports.
static int64_t frame_bytes(tf_string_t cubin, const Elf64_Ehdr *header) {
  enum { INFO_SECTION = SHT_LOPROC, HAS_PAYLOAD = 4, FRAME_SIZE = 0x11 };
  Elf64_Shdr section = {0};
  for (size_t i = 0; i < header->e_shnum && section.sh_type != INFO_SECTION;
       ++i)
    read_at(cubin, header->e_shoff + i * sizeof section, &section,
            sizeof section);
  struct {
    uint8_t format, name;
    uint16_t length;
    uint32_t symbol, value;
  } attribute;
  for (size_t at = 0;
       section.sh_type == INFO_SECTION && at < section.sh_size &&
       read_at(cubin, section.sh_offset + at, &attribute, sizeof attribute);
       at += sizeof(uint32_t) +
             (attribute.format == HAS_PAYLOAD ? attribute.length : 0))
    if (attribute.name == FRAME_SIZE)
      return attribute.value;
  return 0;
}

void tf_warn_of_compiled_spills(MlirOperation binary) {
  // A compiler may spill so much for reasons that no choice of tile foresees.
  enum { SLIGHT_BYTES = 64 };
  tf_string_t object = tf_unref(mlirGPUObjectAttrGetObject(
      mlirArrayAttrGetElement(tf_op_attribute(binary, "objects"), 0)));
  Elf64_Ehdr header;
  bool is_cubin = read_at(object, 0, &header, sizeof header) &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                  header.e_machine == EM_CUDA;
  int64_t bytes =
      is_cubin ? frame_bytes(object, &header) : scratch_bytes(object);
  if (bytes <= SLIGHT_BYTES)
    return;
  tf_text_t message = TF_TEXT(TF_LONG_TEXT);
  tf_text_add(&message,
              "as %s compiled it, the kernel spills %" PRId64
              " bytes in each thread [%s]",
              is_cubin ? "ptxas" : "LLVM", bytes,
              tf_rule_name(TF_RULE_REGISTERS));
  tf_shim_emit(binary, TF_WARNING, message.data, NULL);
}
