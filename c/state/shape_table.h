// Shapes in saved data: a run of definitions, each after those that it is made of. Other sections name a shape by its
// key, which is its content hash in the release that wrote it.
#pragma once

#include "shapes/shape_set.h"
#include "state/container.h"

#define SHAPES_TAG TAG('S', 'H', 'A', 'P')

// Appends to the open section the definition of a shape and of each of its parts, but for those already in `written`,
// and adds them to that. Lack of memory fails the writer.
void shape_write(Writer* writer, Allocator* allocator, ShapeSet* written, const Shape* shape);

// The same, but an edit is written as its difference from `since`, if that is another version of it.
void shape_write_since(Writer* writer, Allocator* allocator, ShapeSet* written, const Shape* shape, const Shape* since);

// Reads one definition, whose parts are in `known`, and adds the shape to that under its key. What was built for it is
// used only if `simulation_id` is this build's, and is otherwise built anew. The reference is the set's. If the key is
// there already, the definition is passed over for that shape. A key need not be the shape's content hash.
cn_Result shape_read(Reader* reader, uint32_t simulation_id, const Sizes* sizes, Allocator* allocator, ShapeSet* known,
                     Shape** shape);
