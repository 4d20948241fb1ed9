//===- JSONReader.c - Records from JSON and JSON Lines --------------------===//

#include "TuningFile/JSONReader.h"

#include <stdlib.h>

/// A set of TF_TILE_COLUMNS, from its first member on.
typedef uint8_t tile_columns_t;

#define TILE_COLUMNS(set) ((tile_columns_t)((set) >> TF_COLUMN_BLOCK))
_Static_assert(TF_TILE_COLUMNS >> TF_COLUMN_BLOCK <= UINT8_MAX,
               "a byte holds the tile's columns");

/// What a node means to a tuning file.
typedef struct tf_json_role {
  bool is_record;
  /// It has a key "tile", as a verdict of our own does.
  bool has_tile;
  /// It is in a compiled kernel's list of descriptors, whose blocks are no
  /// tiles.
  bool is_descriptor;
  /// How many of its cells are from objects within it that are no tiles.
  uint8_t misplaced_count;
  /// Those of its own cells, and those of the records within it.
  tile_columns_t columns, inner_columns;
  /// The records at or below it.
  uint32_t record_count;
  /// An object's cells are a list of nodes that ends at 0.
  uint32_t first_cell, next_cell;
} role_t;

bool tf_json_starts(tf_stream_t *stream) {
  size_t start = tf_stream_skip(stream, 0, " \t");
  if (tf_stream_at(stream, start) != '[')
    return tf_stream_at(stream, start) == '{';
  // "[run 3]" is a title.
  int c = tf_stream_at(stream, tf_json_skip_space(stream, start + 1));
  return c == '{' || c == '[' || c == ']';
}

static tf_string_t key_of(const tf_json_reader_t *reader,
                          const tf_stream_t *stream, size_t index) {
  return tf_stream_view(stream,
                        tf_json_widen(reader->outline.nodes[index].key));
}

/// A tile of our own keeps its backend's options in an object.
static void hand_over_cells(tf_json_reader_t *reader, role_t *from,
                            role_t *to) {
  uint32_t *end = &from->first_cell;
  while (*end != 0)
    end = &reader->roles[*end].next_cell;
  *end = to->first_cell;
  to->first_cell = from->first_cell;
}

/// Lets the records around an object that has no tile, such as "meta", report
/// what it says of their target and types.
static void hand_over_misplaced(tf_json_reader_t *reader, const role_t *from,
                                role_t *to) {
  enum { MAX_MISPLACED = 8 };
  for (uint32_t i = from->first_cell, next; i != 0; i = next) {
    next = reader->roles[i].next_cell;
    tf_column_match_t *match = &reader->outline.nodes[i].match;
    if ((match->likeness != TF_SAME && match->likeness != TF_MISPLACED) ||
        tf_columns[match->column].is_optional ||
        to->misplaced_count == MAX_MISPLACED)
      continue;
    ++to->misplaced_count;
    match->likeness = TF_MISPLACED;
    reader->roles[i].next_cell = to->first_cell;
    to->first_cell = i;
  }
}

/// Passes what is known of node `index` up to its parent.
static void tell_parent(tf_json_reader_t *reader, const tf_stream_t *stream,
                        uint32_t index) {
  const tf_json_node_t *node = &reader->outline.nodes[index];
  role_t *role = &reader->roles[index], *parent = &reader->roles[node->parent];
  tf_string_t key = key_of(reader, stream, index);
  // The fix in a verdict of our own is a proposal, not a second tile.
  if (parent->has_tile && tf_string_equals(key, "fix") &&
      role->columns & TILE_COLUMNS(TF_COLUMN_BIT(TF_COLUMN_BLOCK))) {
    role->is_record = false;
    return;
  }
  parent->record_count += role->record_count;
  parent->inner_columns |= role->columns | role->inner_columns;
  if (role->record_count == 0 && node->kind == TF_JSON_OBJECT &&
      tf_string_equals(key, "options"))
    hand_over_cells(reader, role, parent);
  else if (role->record_count == 0 && node->kind == TF_JSON_OBJECT)
    hand_over_misplaced(reader, role, parent);
  if (node->match.likeness) {
    role->next_cell = parent->first_cell;
    parent->first_cell = index;
  }
}

static bool has_whole_block(tile_columns_t columns) {
  const tile_columns_t parts = TILE_COLUMNS(TF_COLUMNS(BLOCK_M, BLOCK_K));
  return columns & TILE_COLUMNS(TF_COLUMN_BIT(TF_COLUMN_BLOCK)) ||
         (columns & parts) == parts;
}

/// An object around other tiles is their defaults, unless it has a whole block
/// and they override some of what it says.
static bool is_record(const role_t *role) {
  if (role->record_count == 0)
    return role->columns != 0;
  return has_whole_block(role->columns) &&
         (role->columns & role->inner_columns ||
          has_whole_block(role->inner_columns));
}

static bool assign_roles(tf_json_reader_t *reader, tf_stream_t *stream) {
  const tf_json_node_t *nodes = reader->outline.nodes;
  for (size_t i = 0; i < reader->outline.count; ++i) {
    role_t *roles = tf_stream_reserve(stream, reader->roles, i,
                                      &reader->role_capacity, sizeof(*roles));
    if (!roles)
      return false;
    reader->roles = roles;
    roles[i] = (role_t){0};
    role_t *parent = &roles[nodes[i].parent];
    parent->has_tile |= nodes[i].kind == TF_JSON_OBJECT &&
                        tf_string_equals(key_of(reader, stream, i), "tile");
    roles[i].is_descriptor =
        parent->is_descriptor ||
        (nodes[i].kind == TF_JSON_ARRAY &&
         tf_string_equals(key_of(reader, stream, i), "tensordesc_meta"));
    if (roles[i].is_descriptor)
      continue;
    // A lone number that is nearly called "block" is no tile.
    tf_column_match_t match = nodes[i].match;
    if (match.likeness == TF_SAME ||
        (match.likeness == TF_NEAR &&
         (match.column != TF_COLUMN_BLOCK || nodes[i].kind == TF_JSON_ARRAY)))
      parent->columns |= TILE_COLUMNS(TF_COLUMN_BIT(match.column));
  }
  // Children come after their parents, so this sees them first.
  for (uint32_t i = reader->outline.count; i-- > 0;) {
    role_t *role = &reader->roles[i];
    role->is_record = is_record(role);
    role->record_count += role->is_record;
    if (i > 0)
      tell_parent(reader, stream, i);
  }
  return true;
}

/// Adds the cells of `object` that no object within it has given.
static void add_cells(const tf_json_reader_t *reader, const tf_stream_t *stream,
                      const role_t *object, tf_record_t *record) {
  tf_column_set_t inner = record->given;
  for (size_t i = object->first_cell; i != 0; i = reader->roles[i].next_cell) {
    const tf_json_node_t *node = &reader->outline.nodes[i];
    if (tf_column_in(node->match.column, inner))
      continue;
    tf_cell_t cell = {.span = tf_json_widen(node->value),
                      .key_offset = node->key.offset};
    tf_cell_set_name(&cell, key_of(reader, stream, i));
    tf_record_add(record, stream, node->match, &cell, object->record_count > 1);
  }
}

static void prepend_to_path(const tf_json_reader_t *reader,
                            const tf_stream_t *stream, size_t index,
                            tf_record_t *record) {
  const tf_json_node_t *node = &reader->outline.nodes[index];
  tf_text_t path = TF_TEXT(TF_MAX_PATH_BYTES);
  if (reader->outline.nodes[node->parent].kind == TF_JSON_ARRAY)
    tf_text_add(&path, "%u", node->position);
  else
    tf_text_add(&path, "%.*s", TF_QUOTE(key_of(reader, stream, index)));
  if (record->path[0])
    tf_text_add(&path, "/%s", record->path);
  memcpy(record->path, path.data, path.length + 1);
}

static bool next_in_value(tf_json_reader_t *reader, tf_stream_t *stream,
                          tf_record_t *record) {
  const tf_json_node_t *nodes = reader->outline.nodes;
  size_t index = reader->next;
  while (index < reader->outline.count && !reader->roles[index].is_record)
    ++index;
  if (index >= reader->outline.count)
    return false;
  reader->next = index + 1;
  tf_record_reset(record, tf_stream_line(stream, nodes[index].value.offset));
  record->is_json = true;
  record->is_keyed =
      nodes[0].kind == TF_JSON_OBJECT && (index != 0 || reader->is_whole_file);
  record->key = tf_json_widen(nodes[index].key);
  add_cells(reader, stream, &reader->roles[index], record);
  record->own = record->given;
  while (index != 0) {
    tf_string_t key = key_of(reader, stream, index);
    if (key.length > 0 && tf_is_digit(key.data[0]))
      record->key = tf_json_widen(nodes[index].key);
    prepend_to_path(reader, stream, index, record);
    index = nodes[index].parent;
    add_cells(reader, stream, &reader->roles[index], record);
  }
  return true;
}

/// Reports a malformed value, and skips to where the next line of JSON Lines
/// would start. Its own line is the place unless the value has the file to
/// itself, since a line that was cut short shows only on the next.
static void give_up_value(tf_json_reader_t *reader, tf_stream_t *stream,
                          tf_record_t *record) {
  size_t next = tf_stream_next_line(stream, 0);
  bool is_array = tf_stream_at(stream, 0) == '[';
  while (tf_stream_at(stream, next) != TF_END_OF_INPUT &&
         (is_array || tf_stream_at(stream, next) != '{'))
    next = tf_stream_next_line(stream, next);
  size_t fault = reader->outline.offset;
  bool is_cut = fault >= next;
  tf_record_reset(record, tf_stream_line(stream, is_cut ? 0 : fault));
  if (is_cut)
    tf_record_fail(record, "malformed JSON: this value is never closed");
  else
    tf_record_fail(record, "malformed JSON: expected %s",
                   reader->outline.expected);
  reader->pending = next;
  reader->outline.count = 0;
}

/// Consumes the current value and all up to the next.
static bool seek_value(tf_json_reader_t *reader, tf_stream_t *stream) {
  tf_stream_consume(stream, reader->pending);
  reader->pending = reader->next = reader->outline.count = 0;
  for (;;) {
    tf_stream_consume(stream, tf_json_skip_space(stream, 0));
    if (tf_stream_at(stream, 0) == ',')
      tf_stream_consume(stream, 1);
    else if (tf_stream_has(stream, 0, "```"))
      tf_stream_consume(stream, tf_stream_next_line(stream, 0));
    else if (!tf_stream_skip_byte_order_mark(stream))
      return tf_stream_at(stream, 0) != TF_END_OF_INPUT;
  }
}

bool tf_json_read_record(tf_json_reader_t *reader, tf_stream_t *stream,
                         tf_record_t *out_record) {
  if (next_in_value(reader, stream, out_record))
    return true;
  bool is_first = reader->pending == 0;
  reader->is_whole_file = false;
  if (!seek_value(reader, stream))
    return false;
  if (tf_stream_at(stream, 0) != '{' && tf_stream_at(stream, 0) != '[') {
    reader->outline.offset = 0;
    reader->outline.expected = "'{'";
    give_up_value(reader, stream, out_record);
  } else if (!tf_json_outline(stream, &reader->outline)) {
    give_up_value(reader, stream, out_record);
  } else if (assign_roles(reader, stream)) {
    reader->pending = reader->outline.offset;
    size_t rest = tf_json_skip_space(stream, reader->pending);
    reader->is_whole_file =
        is_first && (tf_stream_at(stream, rest) == TF_END_OF_INPUT ||
                     tf_stream_has(stream, rest, "```"));
    if (next_in_value(reader, stream, out_record))
      return true;
    tf_record_reset(out_record, tf_stream_line(stream, 0));
    tf_record_fail(out_record, "no tile here: no object has a key such as "
                               "block_m or BLOCK_SIZE_M");
  }
  return stream->status == TILEFIT_OK;
}

bool tf_json_read_sibling(tf_json_reader_t *reader, tf_stream_t *stream,
                          bool starts_over, tf_record_t *out_record) {
  if (starts_over)
    reader->next = 0;
  return next_in_value(reader, stream, out_record);
}

void tf_json_reader_clear(tf_json_reader_t *reader) {
  free(reader->outline.nodes);
  free(reader->roles);
}
