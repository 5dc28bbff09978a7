/* machine/allocate/constants.c: defines the constants that instructions need in a register. Each definition gets a new
 * value with the same recipe, so that giving up its register later costs no store. */
#include "machine/allocate/allocator.h"

enum {
    REUSE_DISTANCE = 32,
    SHARING_DISTANCE = 128,
    SHARING_DEPTH = 12,
    SMALL_LOOP_BLOCKS = 12,
    LOADS_PER_REGISTER = 2
};

typedef struct PlacedConstant {
    Reg nearby, hoisted;
    uint32_t nearby_step; /* When `nearby` was last used. */
    Block nearby_in, hoisted_to;
} PlacedConstant;

typedef struct Placer {
    MachineFunction *function;
    PlacedConstant *constants;
    uint32_t *hoisted_loads; /* By block: how many constants from the pool have been hoisted to it. */
    uint32_t step;
    uint32_t barrier;   /* The step of the last call or block start. */
    uint32_t last_call; /* In a block that leads on. */
    Block block;
} Placer;

static Reg define_constant(Placer *placer, Reg constant, MachineBlock *block, MachineInst *before)
{
    MachineFunction *function = placer->function;
    VirtualRegister original = *machine_register(function, constant);
    Reg reg = machine_new_register(function, original.reg_class);
    machine_register(function, reg)->recipe = original.recipe;
    MachineInst *inst = machine_copy_inst(function, original.recipe);
    inst->operands[0].reg = reg;
    inst->location = before ? before->location : NULL;
    machine_insert(block, before, inst);
    return reg;
}

static bool is_loaded(const MachineFunction *function, Reg constant)
{
    return machine_register(function, constant)->recipe->address.kind == ADDRESS_POOL;
}

/* Further constants would only lose their registers again, which takes long to find out in a long loop. */
static bool is_crowded(const Placer *placer, Block b, Reg constant)
{
    const MachineFunction *function = placer->function;
    return placer->hoisted_loads[b] >= LOADS_PER_REGISTER * class_of_register(function, constant)->count &&
           is_loaded(function, constant) && placer->constants[constant - FIRST_VIRTUAL_REG].hoisted_to != b;
}

/* The block before the loops that use a constant on most of their turns; 0 if there is none. */
static Block hoisting_place(const Placer *placer, const MachineBlock *block, Reg constant)
{
    const MachineFunction *function = placer->function;
    Block best = 0;
    float frequency = block->frequency;
    for (uint32_t i = block->loop; i; i = function->loops.items[i].parent) {
        const MachineLoop *loop = &function->loops.items[i];
        float outside = machine_block(function, loop->dominator)->frequency;
        if (frequency * 4 < machine_block(function, loop->header)->frequency || frequency < outside * 2 ||
            (best && loop->block_count > SMALL_LOOP_BLOCKS) || is_crowded(placer, loop->dominator, constant))
            break;
        best = loop->dominator;
        frequency = outside;
    }
    return best;
}

/* Whether a costly constant's last definition can serve this block too, and so far has met no call. */
static bool is_shared_with(const Placer *placer, Reg constant, Block b)
{
    const MachineFunction *function = placer->function;
    const PlacedConstant *placed = &placer->constants[constant - FIRST_VIRTUAL_REG];
    uint32_t loop = machine_block(function, b)->loop;
    if (!function->target->is_costly || placed->nearby_step <= placer->last_call ||
        placer->step - placed->nearby_step > SHARING_DISTANCE ||
        (loop && loop != machine_block(function, placed->nearby_in)->loop) ||
        (b == placer->block && b == placed->nearby_in && placed->nearby_step <= placer->barrier) ||
        !function->target->is_costly(machine_register(function, constant)->recipe))
        return false;
    for (unsigned depth = 0; depth < SHARING_DEPTH && b && b != placed->nearby_in; depth++)
        b = machine_block(function, b)->dominator;
    return b == placed->nearby_in;
}

static Reg constant_in_register(Placer *placer, Reg constant, MachineBlock *block, MachineInst *user)
{
    MachineFunction *function = placer->function;
    PlacedConstant *placed = &placer->constants[constant - FIRST_VIRTUAL_REG];
    bool is_undefined = machine_register(function, constant)->recipe->opcode == MACHINE_UNDEFINED;
    Block outside = block->loop && !is_undefined ? hoisting_place(placer, block, constant) : 0;
    if (outside && outside != placed->hoisted_to) {
        MachineBlock *home = machine_block(function, outside);
        bool invokes = home->last && home->last->flags & MACHINE_IS_INVOKE;
        if (!is_shared_with(placer, constant, outside)) {
            placed->nearby = define_constant(placer, constant, home, invokes ? home->last : machine_first_branch(home));
            placed->nearby_in = outside;
        }
        placed->hoisted = placed->nearby;
        placed->hoisted_to = outside;
        placer->hoisted_loads[outside] += is_loaded(function, constant);
    }
    if (outside) {
        placed->nearby_step = placed->nearby == placed->hoisted ? placer->step : placed->nearby_step;
        return placed->hoisted;
    }
    bool is_near = placed->nearby_step > placer->barrier && placer->step - placed->nearby_step <= REUSE_DISTANCE;
    if (!is_near && !is_shared_with(placer, constant, placer->block)) {
        placed->nearby = define_constant(placer, constant, block,
                                         user->flags & MACHINE_IS_BRANCH ? machine_first_branch(block) : user);
        placed->nearby_in = placer->block;
    }
    placed->nearby_step = placer->step;
    return placed->nearby;
}

/* Whether the constant is best made straight in the register that the instruction or its result names. In a loop, a
 * copy beats a load. */
static bool is_built_in_place(const Placer *placer, const MachineBlock *block, const MachineInst *inst,
                              const MachineOperand *operand)
{
    if (operand->flags & OPERAND_MAY_STAY)
        return !hoisting_place(placer, block, operand->reg);
    if (operand->fixed || inst->opcode == MACHINE_COPY)
        return true;
    if (!(operand->flags & OPERAND_TIED))
        return false;
    return !(is_loaded(placer->function, operand->reg) || inst->flags & MACHINE_COMMUTES) ||
           !hoisting_place(placer, block, operand->reg);
}

uint32_t place_constants(MachineFunction *function)
{
    uint32_t value_count = function->registers.count;
    Placer placer = {.function = function, .constants = NEW_ARRAY(function->arena, PlacedConstant, value_count)};
    placer.hoisted_loads = NEW_ARRAY(function->arena, uint32_t, function->blocks.count);
    for (uint32_t i = 0; i < function->order.count; i++) {
        MachineBlock *block = machine_block(function, placer.block = function->order.items[i]);
        placer.barrier = placer.step;
        for (MachineInst *inst = block->first; inst; inst = inst->next) {
            placer.step++;
            FOR_EACH_OPERAND(inst, operand) {
                if (reg_is_virtual(operand->reg) && machine_register(function, operand->reg)->recipe &&
                    !is_built_in_place(&placer, block, inst, operand))
                    operand->reg = constant_in_register(&placer, operand->reg, block, inst);
            }
            if (inst->flags & MACHINE_IS_CALL) {
                placer.barrier = placer.step;
                placer.last_call = block->successors.count ? placer.step : placer.last_call;
            }
        }
    }
    return placer.step + function->registers.count - value_count;
}
