// Small ropes, cloth and soft bodies, their pins and their commands.
#pragma once

#include "include/cairn.h"
#include "random.h"

#define MOST_GIVEN_POINTS 32

// A def with what follows it, or the arguments of a command.
typedef union DeformableBytes {
    cn_RopeDef rope;
    cn_ClothDef cloth;
    cn_SoftBodyDef soft_body;
    cn_PinDef pin;
    uint32_t index;
    cn_Position positions[MOST_GIVEN_POINTS];
} DeformableBytes;

// These fill in `bytes`, and give their size. A pin holds one of the world's deformables, perhaps to `other`.
uint32_t deformable_def(Random* random, const cn_World* world, uint32_t kind, cn_Position place, cn_BodyId other,
                        DeformableBytes* bytes);
uint32_t deformable_arguments(Random* random, const cn_PartInfo* info, uint32_t command, cn_Position place,
                              DeformableBytes* bytes);

cn_Result random_deformable(Random* random, cn_World* world, uint32_t kind, cn_Position place, cn_BodyId other);
cn_Result random_deformable_command(Random* random, cn_World* world, cn_PartId id, const cn_PartInfo* info);
