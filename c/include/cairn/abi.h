// How a program keeps working with a later library, whose structs may have grown. docs/c-api.md has the policy.
//
// Each function here is its namesake without `_sized`, for a caller whose structs have the given sizes. Members that
// the caller lacks take their defaults, and are not written. Sizes from later headers than the library's get
// CN_INVALID_ARGUMENT. A C program need not call these, since sized_calls.h does; a binding for another language
// should.
#ifndef CAIRN_ABI_H
#define CAIRN_ABI_H

#include "accelerometer.h"
#include "character.h"
#include "deformables.h"
#include "flight.h"
#include "forces.h"
#include "fracture.h"
#include "participants.h"
#include "particles.h"
#include "ragdoll.h"
#include "saved_data.h"
#include "vehicle.h"

CN_BEGIN

// clang-format off
/// The structs that can gain members. Saved data holds their sizes in this order, so new ones go at the end.
#define CN_GROWING_STRUCTS(X) \
    X(cn_Material) X(cn_WorldDef) X(cn_BodyOptions) X(cn_AxisDef) X(cn_JointOptions) \
    X(cn_ForceDef) X(cn_Force) X(cn_ExplosionDef) X(cn_GrabDef) X(cn_Grab) \
    X(cn_CharacterOptions) X(cn_CharacterDef) X(cn_Character) \
    X(cn_Tire) X(cn_Engine) X(cn_Gearbox) X(cn_VehicleOptions) X(cn_WheelDef) X(cn_Wheel) X(cn_Vehicle) \
    X(cn_BoneDef) X(cn_RagdollDef) X(cn_Bone) X(cn_Ragdoll) \
    X(cn_ParticipantDef) X(cn_Participant) X(cn_AccelerometerDef) X(cn_Accelerometer) \
    X(cn_FractureDef) X(cn_BreakableDef) X(cn_Breakable) \
    X(cn_RotorDef) X(cn_Rotor) X(cn_WingDef) X(cn_Wing) \
    X(cn_RopeOptions) X(cn_RopeDef) X(cn_ClothOptions) X(cn_ClothDef) X(cn_SoftBodyOptions) X(cn_SoftBodyDef) \
    X(cn_Deformable) X(cn_PinDef) X(cn_Pin) \
    X(cn_LiquidOptions) X(cn_GrainsOptions) X(cn_Particles) X(cn_EmitterDef) X(cn_Emitter) X(cn_DrainDef) X(cn_Drain)
// clang-format on

#define CN_SIZE_IN_LIST(Struct) sizeof(Struct),

/// The size of each of those in these headers, and then a zero.
static inline const uint16_t* cn_sizes(void) {
    static const uint16_t sizes[] = {CN_GROWING_STRUCTS(CN_SIZE_IN_LIST) 0};
    return sizes;
}

CN_NATIVE_API void cn_material_defaults_sized(const uint16_t* sizes, cn_Material* material);
CN_NATIVE_API cn_Result cn_shape_mesh_sized(const uint16_t* sizes, const cn_MeshDef* def, cn_Shape** shape);
CN_NATIVE_API cn_Result cn_shape_height_field_sized(const uint16_t* sizes, const cn_HeightFieldDef* def,
                                                    cn_Shape** shape);
CN_NATIVE_API cn_Result cn_shape_compound_sized(const uint16_t* sizes, const cn_ChildDef* children, uint32_t count,
                                                cn_Shape** shape);
CN_NATIVE_API void cn_world_defaults_sized(const uint16_t* sizes, float length_unit, cn_WorldDef* def);
CN_NATIVE_API cn_Result cn_world_create_sized(const uint16_t* sizes, const cn_WorldDef* def, cn_World** world);
CN_NATIVE_API void cn_world_settings_sized(const uint16_t* sizes, const cn_World* world, cn_WorldDef* def);
CN_NATIVE_API void cn_body_defaults_sized(const uint16_t* sizes, const cn_World* world, cn_BodyDef* def);
CN_NATIVE_API cn_Result cn_body_create_sized(const uint16_t* sizes, cn_World* world, cn_Shape* shape,
                                             const cn_BodyDef* def, cn_BodyId* id);
CN_NATIVE_API cn_Result cn_body_options_sized(const uint16_t* sizes, const cn_World* world, cn_BodyId id,
                                              cn_BodyOptions* options);
CN_NATIVE_API cn_Result cn_body_set_options_sized(const uint16_t* sizes, cn_World* world, cn_BodyId id,
                                                  const cn_BodyOptions* options);
CN_NATIVE_API cn_Result cn_joint_defaults_sized(const uint16_t* sizes, const cn_World* world, uint32_t kind,
                                                cn_BodyId a, cn_BodyId b, cn_JointDef* def);
CN_NATIVE_API cn_Result cn_joint_create_sized(const uint16_t* sizes, cn_World* world, const cn_JointDef* def,
                                              cn_JointId* id);
CN_NATIVE_API cn_Result cn_joint_options_sized(const uint16_t* sizes, const cn_World* world, cn_JointId id,
                                               cn_JointOptions* options);
CN_NATIVE_API cn_Result cn_joint_set_options_sized(const uint16_t* sizes, cn_World* world, cn_JointId id,
                                                   const cn_JointOptions* options);
CN_NATIVE_API cn_Result cn_joint_axis_sized(const uint16_t* sizes, const cn_World* world, cn_JointId id, uint32_t axis,
                                            cn_AxisDef* def);
CN_NATIVE_API cn_Result cn_joint_set_axis_sized(const uint16_t* sizes, cn_World* world, cn_JointId id,
                                                const cn_AxisDef* def);
CN_NATIVE_API cn_Result cn_part_defaults_sized(const uint16_t* sizes, const cn_World* world, uint32_t kind, void* def);
CN_NATIVE_API cn_Result cn_part_create_sized(const uint16_t* sizes, cn_World* world, uint32_t kind, const void* def,
                                             uint32_t size, cn_PartId* id);
CN_NATIVE_API cn_Result cn_part_command_sized(const uint16_t* sizes, cn_World* world, cn_PartId id, uint32_t command,
                                              const void* arguments, uint32_t size);
CN_NATIVE_API uint32_t cn_part_read_sized(const uint16_t* sizes, const cn_World* world, cn_PartId id, void* data,
                                          uint32_t capacity);
CN_NATIVE_API void cn_force_defaults_sized(const uint16_t* sizes, const cn_World* world, uint32_t type,
                                           cn_ForceDef* def);
CN_NATIVE_API cn_Result cn_world_explode_sized(const uint16_t* sizes, cn_World* world, const cn_ExplosionDef* def);
CN_NATIVE_API void cn_fracture_defaults_sized(const uint16_t* sizes, cn_FractureDef* def);
CN_NATIVE_API cn_Result cn_body_fracture_sized(const uint16_t* sizes, cn_World* world, cn_BodyId id,
                                               const cn_FractureDef* def, cn_Fracture* fracture);
CN_NATIVE_API void cn_grab_defaults_sized(const uint16_t* sizes, cn_GrabDef* def);
CN_NATIVE_API void cn_character_defaults_sized(const uint16_t* sizes, const cn_World* world, cn_CharacterDef* def);
CN_NATIVE_API cn_Result cn_vehicle_defaults_sized(const uint16_t* sizes, const cn_World* world, cn_VehicleDef* def);
CN_NATIVE_API cn_Result cn_vehicle_defaults_for_sized(const uint16_t* sizes, const cn_World* world, uint32_t type,
                                                      const cn_Vec3* up, const cn_Vec3* forward, cn_VehicleDef* def);
CN_NATIVE_API void cn_ragdoll_defaults_sized(const uint16_t* sizes, const cn_World* world, cn_RagdollDef* def);

CN_END

#endif
