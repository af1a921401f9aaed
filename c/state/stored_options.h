// How the options of cairn.h lie in saved data. That is for ever, so these types never change: when one of cairn.h
// does, it gets a new format version and a conversion here. Padding is stored as zeros.
#pragma once

#include "base/memory.h"
#include "include/cairn/joints.h"

typedef struct StoredMaterial {
    uint8_t bytes[36];
} StoredMaterial;

typedef struct StoredBodyOptions {
    uint8_t bytes[144];
} StoredBodyOptions;

typedef struct StoredJointOptions {
    uint8_t bytes[120];
} StoredJointOptions;

typedef struct StoredAxis {
    uint8_t bytes[68];
} StoredAxis;

void material_store(const cn_Material* material, StoredMaterial* stored);
void body_options_store(const cn_BodyOptions* options, StoredBodyOptions* stored);
void joint_options_store(const cn_JointOptions* options, StoredJointOptions* stored);
void axis_store(const cn_AxisDef* def, StoredAxis* stored);

// Any bytes give a value that is safe to read. It is for the caller to check it, as it would an argument.
void material_load(const StoredMaterial* stored, cn_Material* material);
void body_options_load(const StoredBodyOptions* stored, cn_BodyOptions* options);
void joint_options_load(const StoredJointOptions* stored, cn_JointOptions* options);
void axis_load(const StoredAxis* stored, cn_AxisDef* def);
