// Motorbikes, tracks, wings and rotors. Readings go into the digest.
#include "replay.h"

static cn_Result add_vehicle(cn_World* world, cn_BodyId chassis, uint32_t type, cn_Vec3 forward) {
    struct {
        cn_VehicleDef def;
        cn_WheelDef wheels[CN_TRACK_WHEELS];
    } vehicle = {.def.chassis = chassis};
    require(cn_vehicle_defaults_for(world, type, NULL, &forward, &vehicle.def) == CN_OK, "fitting a vehicle");
    uint32_t size = sizeof vehicle.def + vehicle.def.wheel_count * sizeof(cn_WheelDef);
    return cn_part_create(world, CN_PART_VEHICLE, &vehicle, size, &(cn_PartId){0});
}

cn_Result follow_craft(Replay* replay, const Command* command) {
    cn_World* world = replay->world;
    const double* d = command->exact;
    const float* f = command->rounded;
    if (is(command, "typedVehicle"))
        return add_vehicle(world, (cn_BodyId)d[0], (uint32_t)d[1], (cn_Vec3){f[2], f[3], f[4]});
    if (is(command, "wing")) {
        cn_WingDef def;
        cn_part_defaults(world, CN_PART_WING, &def);
        def.body = (cn_BodyId)d[0];
        def.area = f[1];
        def.angle = f[2];
        def.position.z = f[3];
        def.up = (cn_Vec3){f[4], f[5], f[6]};
        return cn_part_create(world, CN_PART_WING, &def, sizeof def, &(cn_PartId){0});
    }
    if (is(command, "rotor")) {
        cn_RotorDef def;
        cn_part_defaults(world, CN_PART_ROTOR, &def);
        def.body = (cn_BodyId)d[0];
        def.thrust = f[1];
        def.torque_ratio = f[2];
        def.axis = (cn_Vec3){f[3], f[4], f[5]};
        return cn_part_create(world, CN_PART_ROTOR, &def, sizeof def, &(cn_PartId){0});
    }
    if (!is(command, "spacing")) return follow_deformable(replay, command);
    cn_Spacing spacing = {0};
    cn_Result result = cn_vehicle_spacing(world, (cn_PartId)d[0], (cn_BodyId)d[1], &spacing);
    double values[] = {spacing.gap, spacing.headway, spacing.time_to_collision};
    digest_all(replay, values, sizeof values);
    return result;
}
