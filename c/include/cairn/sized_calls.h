// Makes each call that takes a struct which can grow pass the sizes that it was compiled with. See abi.h.
#ifndef CAIRN_SIZED_CALLS_H
#define CAIRN_SIZED_CALLS_H

#include "abi.h"

#define cn_material_defaults(...) cn_material_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_shape_mesh(...) cn_shape_mesh_sized(cn_sizes(), __VA_ARGS__)
#define cn_shape_height_field(...) cn_shape_height_field_sized(cn_sizes(), __VA_ARGS__)
#define cn_shape_compound(...) cn_shape_compound_sized(cn_sizes(), __VA_ARGS__)
#define cn_world_defaults(...) cn_world_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_world_create(...) cn_world_create_sized(cn_sizes(), __VA_ARGS__)
#define cn_world_settings(...) cn_world_settings_sized(cn_sizes(), __VA_ARGS__)
#define cn_body_defaults(...) cn_body_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_body_create(...) cn_body_create_sized(cn_sizes(), __VA_ARGS__)
#define cn_body_options(...) cn_body_options_sized(cn_sizes(), __VA_ARGS__)
#define cn_body_set_options(...) cn_body_set_options_sized(cn_sizes(), __VA_ARGS__)
#define cn_joint_defaults(...) cn_joint_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_joint_create(...) cn_joint_create_sized(cn_sizes(), __VA_ARGS__)
#define cn_joint_options(...) cn_joint_options_sized(cn_sizes(), __VA_ARGS__)
#define cn_joint_set_options(...) cn_joint_set_options_sized(cn_sizes(), __VA_ARGS__)
#define cn_joint_axis(...) cn_joint_axis_sized(cn_sizes(), __VA_ARGS__)
#define cn_joint_set_axis(...) cn_joint_set_axis_sized(cn_sizes(), __VA_ARGS__)
#define cn_part_defaults(...) cn_part_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_part_create(...) cn_part_create_sized(cn_sizes(), __VA_ARGS__)
#define cn_part_command(...) cn_part_command_sized(cn_sizes(), __VA_ARGS__)
#define cn_part_read(...) cn_part_read_sized(cn_sizes(), __VA_ARGS__)
#define cn_force_defaults(...) cn_force_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_world_explode(...) cn_world_explode_sized(cn_sizes(), __VA_ARGS__)
#define cn_fracture_defaults(...) cn_fracture_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_body_fracture(...) cn_body_fracture_sized(cn_sizes(), __VA_ARGS__)
#define cn_grab_defaults(...) cn_grab_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_character_defaults(...) cn_character_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_vehicle_defaults(...) cn_vehicle_defaults_sized(cn_sizes(), __VA_ARGS__)
#define cn_vehicle_defaults_for(...) cn_vehicle_defaults_for_sized(cn_sizes(), __VA_ARGS__)
#define cn_ragdoll_defaults(...) cn_ragdoll_defaults_sized(cn_sizes(), __VA_ARGS__)

#endif
