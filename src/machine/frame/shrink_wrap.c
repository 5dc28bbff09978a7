/* machine/frame/shrink_wrap.c: places the prologue and the epilogues, off the paths that need no frame.
 *
 * From the entry, blocks that need no frame are copied into a region of their own. A copy into a callee-saved register
 * does not end that region: it is put off, and the register's readers read its source. An edge that leaves the region
 * gets the prologue and then the copies that were put off, and joins the original blocks, whose exits get epilogues.
 * Originals that nothing reaches any more disappear, so only blocks that are reached both ways cost code. */
#include "machine/emit.h"
#include "machine/frame/frame.h"
#include "machine/layout/graph.h"

enum { MAX_DEFERRED = 8, MAX_NODES = 48, MAX_VISITED_INSTS = 400, MAX_ADDED_INSTS = 40 };
#define LEAST_FRAMELESS_FREQUENCY 0.02F

typedef struct Deferred {
    uint8_t count;
    struct DeferredCopy {
        uint8_t to, from, reg_class;
    } copies[MAX_DEFERRED];
} Deferred;

/* A block, as it is entered without a frame and with certain copies put off. */
typedef struct Node {
    Block original;
    Block made; /* Its frameless copy, or else the prologue in front of the original. */
    Deferred at_start, at_end;
    uint8_t successors[2]; /* Nodes. */
    bool needs_frame;
    bool is_kept;    /* It needs no frame, and leads to an exit without one. */
    bool is_reached; /* By kept nodes. */
    uint32_t inst_count;
    float frequency;
} Node;

typedef struct Wrapping {
    MachineFunction *function;
    RegSet untouchable;
    uint32_t inst_budget;
    uint32_t node_count;
    Node nodes[MAX_NODES];
} Wrapping;

static Reg deferred_source(const Deferred *deferred, Reg reg)
{
    for (unsigned i = 0; i < deferred->count; i++) {
        if (deferred->copies[i].to == reg)
            return deferred->copies[i].from;
    }
    return reg;
}

static bool destroys_source(const Deferred *deferred, const MachineInst *inst)
{
    for (unsigned i = 0; i < deferred->count; i++) {
        Reg source = deferred->copies[i].from;
        if (inst->clobbers && bitset_has(inst->clobbers->words, source))
            return true;
        for (uint32_t k = 0; k < inst->operand_count; k++) {
            if (inst->operands[k].role != ROLE_USE && inst->operands[k].reg == source)
                return true;
        }
    }
    return false;
}

typedef enum Verdict { NEEDS_FRAME, STAYS, GOES } Verdict;

static Verdict judge_copy(const Wrapping *wrapping, Deferred *deferred, const MachineInst *copy)
{
    Reg to = copy->operands[0].reg, from = deferred_source(deferred, copy->operands[1].reg);
    if (bitset_has(wrapping->untouchable.words, from) || bitset_has(wrapping->function->reserved.words, to))
        return NEEDS_FRAME;
    if (to == from)
        return GOES;
    if (!bitset_has(wrapping->untouchable.words, to))
        return destroys_source(deferred, copy) ? NEEDS_FRAME : STAYS;
    unsigned i = 0;
    while (i < deferred->count && deferred->copies[i].to != to)
        i++;
    if (i == MAX_DEFERRED)
        return NEEDS_FRAME;
    deferred->copies[i] = (struct DeferredCopy){(uint8_t)to, (uint8_t)from, copy->variant};
    deferred->count += i == deferred->count;
    return GOES;
}

/* What becomes of an instruction in the frameless region. Updates the copies that are put off. */
static Verdict judge(const Wrapping *wrapping, Deferred *deferred, const MachineInst *inst)
{
    bool is_exit = inst->flags & MACHINE_IS_EXIT;
    if (inst->flags & (MACHINE_NEEDS_FRAME | MACHINE_IS_UNIQUE) || (inst->flags & MACHINE_IS_CALL && !is_exit) ||
        inst->address.kind == ADDRESS_SLOT || inst->address.kind == ADDRESS_OUTGOING)
        return NEEDS_FRAME;
    if (inst->opcode == MACHINE_COPY)
        return judge_copy(wrapping, deferred, inst);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const MachineOperand *operand = &inst->operands[i];
        bool may_rename = operand->role == ROLE_USE && !operand->fixed && !(operand->flags & OPERAND_TIED);
        if (bitset_has(wrapping->untouchable.words,
                       may_rename ? deferred_source(deferred, operand->reg) : operand->reg))
            return NEEDS_FRAME;
    }
    for (size_t i = 0; inst->clobbers && i < COUNT_OF(inst->clobbers->words); i++) {
        if (inst->clobbers->words[i] & wrapping->function->callee_saved.words[i])
            return NEEDS_FRAME;
    }
    return !is_exit && destroys_source(deferred, inst) ? NEEDS_FRAME : STAYS;
}

static uint8_t find_node(Wrapping *wrapping, Block original, const Deferred *deferred)
{
    for (uint32_t i = 0; i < wrapping->node_count; i++) {
        const Node *node = &wrapping->nodes[i];
        if (node->original == original && !memcmp(&node->at_start, deferred, sizeof *deferred))
            return (uint8_t)i;
    }
    wrapping->nodes[wrapping->node_count] = (Node){.original = original, .at_start = *deferred, .at_end = *deferred};
    return (uint8_t)wrapping->node_count++;
}

static void explore(Wrapping *wrapping, Node *node)
{
    const MachineBlock *block = machine_block(wrapping->function, node->original);
    node->needs_frame = block->successors.count > COUNT_OF(node->successors) || block_jumps_indirectly(block) ||
                        wrapping->node_count + block->successors.count > MAX_NODES;
    for (const MachineInst *inst = block->first; inst && !node->needs_frame; inst = inst->next) {
        node->needs_frame = !wrapping->inst_budget || judge(wrapping, &node->at_end, inst) == NEEDS_FRAME;
        wrapping->inst_budget -= wrapping->inst_budget != 0;
        node->inst_count++;
    }
    for (uint32_t i = 0; i < block->successors.count && !node->needs_frame; i++)
        node->successors[i] = find_node(wrapping, block->successors.items[i].block, &node->at_end);
}

static uint32_t successor_count(const Wrapping *wrapping, const Node *node)
{
    return machine_block(wrapping->function, node->original)->successors.count;
}

static void keep_ways_to_exits(Wrapping *wrapping)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = wrapping->node_count; i--;) {
            Node *node = &wrapping->nodes[i];
            if (node->needs_frame || node->is_kept)
                continue;
            node->is_kept = block_is_exit(machine_block(wrapping->function, node->original));
            for (uint32_t k = 0; k < successor_count(wrapping, node); k++)
                node->is_kept |= wrapping->nodes[node->successors[k]].is_kept;
            changed |= node->is_kept;
        }
    }
}

/* Sets each node's share of its block's frequency, from the edges that do not close cycles. */
static void estimate_frequencies(Wrapping *wrapping)
{
    const MachineFunction *function = wrapping->function;
    IndexVector flow = graph_reverse_postorder(function);
    uint32_t *positions = NEW_ARRAY(function->arena, uint32_t, function->blocks.count);
    for (uint32_t i = 0; i < flow.count; i++)
        positions[flow.items[i]] = i;
    Node *sorted[MAX_NODES];
    for (uint32_t i = 0; i < wrapping->node_count; i++) {
        sorted[i] = &wrapping->nodes[i];
        for (uint32_t k = i; k && positions[sorted[k]->original] < positions[sorted[k - 1]->original]; k--)
            SWAP(sorted[k], sorted[k - 1]);
    }
    wrapping->nodes[0].is_reached = true;
    for (uint32_t i = 0; i < wrapping->node_count; i++) {
        Node *node = sorted[i];
        const MachineBlock *block = machine_block(function, node->original);
        float entering = 0;
        for (uint32_t k = 0; k < block->predecessors.count; k++) {
            const MachineEdge *edge = &block->predecessors.items[k];
            entering += positions[edge->block] < positions[node->original] ? edge->frequency : 0;
        }
        float share = node->frequency < entering ? node->frequency / entering : 1;
        if (!node->is_kept)
            continue;
        node->frequency = share * block->frequency;
        for (uint32_t k = 0; k < block->successors.count; k++) {
            Node *successor = &wrapping->nodes[node->successors[k]];
            successor->is_reached = true;
            if (positions[successor->original] > positions[node->original])
                successor->frequency += share * block->successors.items[k].frequency;
        }
    }
}

/* The originals that are still reached, through a prologue. */
static bool *find_framed_blocks(const Wrapping *wrapping)
{
    const MachineFunction *function = wrapping->function;
    bool *is_framed = NEW_ARRAY(function->arena, bool, function->blocks.count);
    IndexVector stack = {0};
    for (uint32_t i = 0; i < wrapping->node_count; i++) {
        if (wrapping->nodes[i].is_reached && !wrapping->nodes[i].is_kept)
            VECTOR_PUSH(function->arena, stack, wrapping->nodes[i].original);
    }
    while (stack.count) {
        Block b = VECTOR_POP(stack);
        const MachineBlock *block = machine_block(function, b);
        for (uint32_t i = 0; i < block->successors.count && !is_framed[b]; i++)
            VECTOR_PUSH(function->arena, stack, block->successors.items[i].block);
        is_framed[b] = true;
    }
    return is_framed;
}

static bool is_worthwhile(const Wrapping *wrapping, uint32_t saved_count)
{
    bool *has_code = find_framed_blocks(wrapping), has_prologue = false;
    uint32_t added = 0;
    float frameless_frequency = 0;
    for (uint32_t i = 0; i < wrapping->node_count; i++) {
        const Node *node = &wrapping->nodes[i];
        if (node->is_kept) {
            added += has_code[node->original] ? node->inst_count : 0;
            has_code[node->original] = true;
            frameless_frequency += successor_count(wrapping, node) ? 0 : node->frequency;
        } else if (node->is_reached) {
            added += has_prologue ? saved_count + 1 + node->at_start.count : 0;
            has_prologue = true;
        }
    }
    /* What is saved is a prologue and an epilogue, each time that such an exit is taken. */
    float saved = frameless_frequency * 2 * (float)(saved_count + 1);
    float allowance = wrapping->function->context->for_size ? 1 : MIN(4 + 20 * saved, MAX_ADDED_INSTS);
    return frameless_frequency >= LEAST_FRAMELESS_FREQUENCY && (float)added <= allowance;
}

static void make_frameless_copy(Wrapping *wrapping, const Node *node)
{
    MachineFunction *function = wrapping->function;
    const MachineBlock *original = machine_block(function, node->original);
    MachineBlock *block = machine_block(function, node->made);
    Deferred deferred = node->at_start;
    for (const MachineInst *inst = original->first; inst; inst = inst->next) {
        if (judge(wrapping, &deferred, inst) == GOES)
            continue;
        MachineInst *copy = machine_copy_inst(function, inst);
        for (uint32_t i = 0; i < copy->operand_count; i++)
            copy->operands[i].reg = deferred_source(&deferred, copy->operands[i].reg);
        machine_insert(block, NULL, copy);
    }
    block->loop = original->loop;
    graph_copy_successors(function, block, original);
    for (uint32_t i = 0; i < block->successors.count; i++)
        block->successors.items[i].block = wrapping->nodes[node->successors[i]].made;
}

static void make_prologue(MachineFunction *function, const Node *node)
{
    function->target->frame->write_prologue(function, node->made, NULL);
    MachineBlock *block = machine_block(function, node->made);
    for (unsigned i = 0; i < node->at_start.count; i++) {
        MachineInst *copy = machine_new_inst(function, MACHINE_COPY, 2);
        copy->variant = node->at_start.copies[i].reg_class;
        copy->operands[0] = (MachineOperand){.reg = node->at_start.copies[i].to, .role = ROLE_DEF};
        copy->operands[1] = (MachineOperand){.reg = node->at_start.copies[i].from};
        machine_insert(block, NULL, copy);
    }
    VECTOR_PUSH(function->arena, block->successors, (MachineEdge){node->original, 0, node->frequency});
    block->falls_to = 0;
}

static void make_region(Wrapping *wrapping)
{
    MachineFunction *function = wrapping->function;
    for (uint32_t i = 0; i < wrapping->node_count; i++) {
        Node *node = &wrapping->nodes[i];
        if (!node->is_reached)
            continue;
        node->made = machine_new_block(function);
        machine_block(function, node->made)->frequency = node->frequency;
        VECTOR_PUSH(function->arena, function->order, node->made);
    }
    for (uint32_t i = 0; i < wrapping->node_count; i++) {
        if (wrapping->nodes[i].is_kept)
            make_frameless_copy(wrapping, &wrapping->nodes[i]);
        else if (wrapping->nodes[i].is_reached)
            make_prologue(function, &wrapping->nodes[i]);
    }
    SWAP(*machine_block(function, ENTRY_BLOCK), *machine_block(function, wrapping->nodes[0].made));
    graph_rebuild(function);
}

/* Returns whether it made a frameless region, and so wrote the prologues. */
static bool shrink_wrap(MachineFunction *function)
{
    Wrapping *wrapping = NEW_UNINITIALIZED(function->arena, Wrapping, 1);
    uint32_t saved_count = 0;
    for (size_t i = 0; i < COUNT_OF(wrapping->untouchable.words); i++) {
        wrapping->untouchable.words[i] = function->callee_saved.words[i] | function->reserved.words[i];
        saved_count += count_ones(function->callee_saved.words[i] & function->written.words[i]);
    }
    if (!saved_count && !function->has_calls && !function->slots.count)
        return false;
    wrapping->function = function;
    wrapping->inst_budget = MAX_VISITED_INSTS;
    wrapping->node_count = 0;
    find_node(wrapping, ENTRY_BLOCK, &(Deferred){0});
    for (uint32_t i = 0; i < wrapping->node_count; i++)
        explore(wrapping, &wrapping->nodes[i]);
    keep_ways_to_exits(wrapping);
    if (!wrapping->nodes[0].is_kept)
        return false;
    estimate_frequencies(wrapping);
    if (!is_worthwhile(wrapping, saved_count))
        return false;
    make_region(wrapping);
    return true;
}

/* A debugger takes the first instruction that has a location for the end of the prologue. */
static void write_at(MachineFunction *function, void (*write)(MachineFunction *, Block, MachineInst *), Block b,
                     MachineInst *before, const Location *location)
{
    const MachineInst *previous = before ? before->previous : NULL;
    write(function, b, before);
    for (MachineInst *inst = before ? before->previous : NULL; inst != previous; inst = inst->previous)
        inst->location = location;
}

void build_frame(MachineFunction *function)
{
    const FrameHooks *hooks = function->target->frame;
    uint32_t original_count = function->blocks.count;
    bool may_move = hooks->plan(function) && function->context->level != LEVEL_O0 && !function->calls_returns_twice;
    bool is_wrapped = may_move && shrink_wrap(function);
    if (!is_wrapped)
        write_at(function, hooks->write_prologue, ENTRY_BLOCK, machine_block(function, ENTRY_BLOCK)->first, NULL);
    for (uint32_t i = is_wrapped; i < function->order.count; i++) {
        Block b = function->order.items[i];
        const MachineBlock *block = machine_block(function, b);
        if (b < original_count && block_is_exit(block))
            write_at(function, hooks->write_epilogue, b, block->last, block->last->location);
    }
    hooks->finish(function);
}
