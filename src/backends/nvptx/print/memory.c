/* backends/nvptx/print/memory.c: addresses in their spaces, loads and stores, and the frame. */
#include "backends/nvptx/print/printer.h"

enum { FRAME_SIZE_LIMIT = 1 << 24, GREATEST_OFFSET = 1 << 30 };

const char *ptx_space(const PtxPrinter *printer, unsigned space)
{
    switch (space) {
    case SPACE_GENERIC: return "";
    case SPACE_GLOBAL: return ".global";
    case SPACE_SHARED: return ".shared";
    case SPACE_CONSTANT: return ".const";
    case SPACE_LOCAL: return ".local";
    case SPACE_PARAMETER: return ".param";
    case SPACE_SHARED_CLUSTER: ptx_require(printer, "a cluster's shared memory", 90, 78); return ".shared::cluster";
    default: func_fail(printer->fn, printer->current, "the address space %u is not supported", space);
    }
}

uint32_t ptx_reserve_frame(PtxPrinter *printer, uint64_t size, uint32_t alignment)
{
    uint64_t offset = align_up(printer->frame_size, alignment);
    if (offset + size > FRAME_SIZE_LIMIT)
        func_fail(printer->fn, printer->current, "the local variables take more than 16 MB");
    printer->frame_size = (uint32_t)(offset + MAX(size, 1));
    printer->frame_alignment = MAX(printer->frame_alignment, alignment);
    return (uint32_t)offset;
}

/* Addresses. */

static bool is_variable(const Inst *inst)
{
    int64_t offset = 0;
    return inst->op == OP_GLOBAL && ptx_resolve_alias(inst->global, &offset)->kind == GLOBAL_VARIABLE;
}

/* Lets an address look through a constant offset, or the cast of an object, to its operand's base. */
static void find_base(PtxPrinter *printer, Value v)
{
    const Func *fn = printer->fn;
    const Inst *inst = &fn->insts[v], *source = inst->op == OP_ADDRSPACECAST ? &fn->insts[inst->args[0]] : NULL;
    PtxValue *value = &printer->values[v];
    int64_t step;
    if (inst->op == OP_PTRADD && value_as_signed(fn, inst->args[1], &step) && fits_signed(step, 24)) {
        const PtxValue *operand = &printer->values[inst->args[0]];
        value->base = operand->base ? operand->base : inst->args[0];
        value->base_offset = operand->base_offset + (uint64_t)step * (uint64_t)inst->stride;
    } else if (source && (source->op == OP_ALLOCA || is_variable(source))) {
        value->base = inst->args[0];
    }
}

static PtxAddress object_address(PtxPrinter *printer, Value v)
{
    const Inst *inst = &printer->fn->insts[v];
    if (inst->op == OP_ALLOCA)
        return (PtxAddress){SPACE_LOCAL, "%frame", printer->values[v].offset};
    int64_t offset = inst_global_offset(inst);
    const Global *global = ptx_resolve_alias(inst->global, &offset);
    return (PtxAddress){global->address_space || !is_variable(inst) ? global->address_space : SPACE_GLOBAL,
                        ptx_reference(printer, global), offset};
}

/* In a new register, as an address in `space`. */
static const char *compute_address(PtxPrinter *printer, PtxAddress address, unsigned space)
{
    const char *reg = ptx_new_register(printer, PTX_64);
    ptx_line(printer, "mov.b64 %s, %s", reg, address.base);
    if (space != address.space && address.space)
        ptx_line(printer, "cvta%s.u64 %s, %s", ptx_space(printer, address.space), reg, reg);
    if (space != address.space && space)
        ptx_line(printer, "cvta.to%s.u64 %s, %s", ptx_space(printer, space), reg, reg);
    if (address.offset)
        ptx_line(printer, "add.s64 %s, %s, %lld", reg, reg, (long long)address.offset);
    return reg;
}

const char *ptx_object_address(PtxPrinter *printer, Value object)
{
    if (printer->values[object].name)
        return printer->values[object].name;
    return compute_address(printer, object_address(printer, object),
                           type_address_space(func_type(printer->fn, object)));
}

PtxAddress ptx_address(PtxPrinter *printer, Value pointer)
{
    const Func *fn = printer->fn;
    uint64_t offset = printer->values[pointer].base_offset;
    pointer = printer->values[pointer].base ? printer->values[pointer].base : pointer;
    const Inst *inst = &fn->insts[pointer];
    PtxAddress address = {type_address_space(inst->type), NULL, 0};
    if (inst->op == OP_ALLOCA || is_variable(inst))
        address = object_address(printer, pointer);
    else if (printer->values[pointer].is_in_parameter)
        address = (PtxAddress){
            SPACE_PARAMETER, inst->op == OP_PARAM ? *printer->values[pointer].parts : ptx_result(printer, pointer), 0};
    else
        address.base = ptx_operand_in_register(printer, pointer);
    address.offset = (int64_t)((uint64_t)address.offset + offset);
    if (address.offset < -GREATEST_OFFSET || address.offset > GREATEST_OFFSET)
        return (PtxAddress){address.space, compute_address(printer, address, address.space), 0};
    return address;
}

/* A write to constant memory through a generic pointer is undefined only if it is run, so it must assemble. */
PtxAddress ptx_written_address(PtxPrinter *printer, Value pointer)
{
    PtxAddress address = ptx_address(printer, pointer);
    if (address.space == SPACE_CONSTANT && func_type(printer->fn, pointer) == TYPE_PTR)
        return (PtxAddress){SPACE_GENERIC, compute_address(printer, address, SPACE_GENERIC), 0};
    if (address.space == SPACE_CONSTANT || address.space == SPACE_PARAMETER)
        func_fail(printer->fn, printer->current, "this stores to an address space that can only be read");
    return address;
}

const char *ptx_address_text(const PtxPrinter *printer, PtxAddress address)
{
    return arena_format(printer->scratch, address.offset ? "[%s+%lld]" : "[%s]", address.base,
                        (long long)address.offset);
}

/* A pointer needs no code once all of its uses look through it. */
static void fold_use(PtxPrinter *printer, Value pointer)
{
    const Inst *insts = printer->fn->insts;
    while (printer->values[pointer].base && ++printer->values[pointer].folded_uses == insts[pointer].uses)
        pointer = insts[pointer].args[0];
}

static bool is_aligned(const PtxPrinter *printer, const Inst *load)
{
    return 1ULL << load->detail >= layout_store_size(printer->fn->module, load->type);
}

void ptx_plan_accesses(PtxPrinter *printer)
{
    const Func *fn = printer->fn;
    for (uint32_t i = 0; i < printer->block_count; i++) {
        FOR_EACH_INST(fn, printer->order[i], v)
            find_base(printer, v);
    }
    for (Value v = 1; v < fn->inst_count; v++) {
        const Inst *inst = &fn->insts[v],
                   *operand = &fn->insts[inst->block && inst->count ? func_operand(fn, v, 0) : 0];
        printer->current = v;
        if (inst->op == OP_ALLOCA && inst->detail > 30)
            func_fail(fn, v, "an alloca may be aligned to at most 1 GiB");
        if (inst->op == OP_ALLOCA)
            printer->values[v].offset = ptx_reserve_frame(printer, inst->slot.size, 1U << inst->detail);
        else if (inst->op == OP_GLOBAL && inst->uses && inst->type == type_pointer(SPACE_SHARED))
            printer->values[v].name = ptx_object_address(printer, v); /* Once: it takes ptxas three instructions. */
        else if (inst->op == OP_LOAD || inst->op == OP_STORE || inst->op == OP_RMW)
            fold_use(printer, inst->args[0]);
        else if ((inst->op == OP_ZEXT || inst->op == OP_SEXT) && operand->op == OP_LOAD && operand->uses == 1 &&
                 !(operand->flags & FLAG_ATOMIC) && is_aligned(printer, operand)) {
            printer->values[inst->args[0]].extension = v;
            printer->values[v].folded_uses = inst->uses;
        }
    }
}

/* Transfers. */

static uint32_t piece_size(PtxTransfer transfer)
{
    return MIN(transfer.size, transfer.alignment);
}

static const char *access_text(const PtxPrinter *printer, PtxTransfer transfer)
{
    const char *qualifier = transfer.qualifier ? transfer.qualifier : "",
               *space = ptx_space(printer, transfer.address.space);
    bool follows = !strcmp(qualifier, ".nc");
    return arena_format(printer->scratch, "%s%s", follows ? space : qualifier, follows ? qualifier : space);
}

void ptx_load(PtxPrinter *printer, PtxTransfer transfer, const char *reg)
{
    unsigned width = 8U << transfer.reg_class, size = piece_size(transfer);
    for (uint32_t done = 0; done < transfer.size; done += size, transfer.address.offset += size) {
        const char *piece = done ? ptx_new_register(printer, transfer.reg_class) : reg;
        ptx_line(printer, "ld%s.%c%u %s, %s", access_text(printer, transfer), 8 * size == width ? 'b' : 'u', 8 * size,
                 piece, ptx_address_text(printer, transfer.address));
        if (done) {
            ptx_line(printer, "shl.b%u %s, %s, %u", width, piece, piece, 8 * done);
            ptx_line(printer, "or.b%u %s, %s, %s", width, reg, reg, piece);
        }
    }
}

void ptx_store(PtxPrinter *printer, PtxTransfer transfer, const char *reg)
{
    unsigned size = piece_size(transfer);
    for (uint32_t done = 0; done < transfer.size; done += size, transfer.address.offset += size) {
        const char *piece = done ? ptx_new_register(printer, transfer.reg_class) : reg;
        if (done)
            ptx_line(printer, "shr.u%u %s, %s, %u", 8U << transfer.reg_class, piece, reg, 8 * done);
        ptx_line(printer, "st%s.b%u %s, %s", access_text(printer, transfer), 8 * size,
                 ptx_address_text(printer, transfer.address), piece);
    }
}

void ptx_copy(PtxPrinter *printer, PtxAddress to, PtxAddress from, uint64_t size, uint32_t alignment)
{
    for (uint32_t step; size; size -= step, to.offset += step, from.offset += step) {
        step = 1U << log2_floor(MIN(size, MIN(alignment, 8)));
        PtxClass reg_class = ptx_class_of(printer, type_int(8 * step));
        const char *reg = ptx_new_register(printer, reg_class);
        ptx_load(printer, (PtxTransfer){from, step, step, reg_class, NULL}, reg);
        ptx_store(printer, (PtxTransfer){to, step, step, reg_class, NULL}, reg);
    }
}

/* Instructions. */

static PtxTransfer transfer_of(PtxPrinter *printer, const Inst *access, Type type)
{
    PtxTransfer transfer = {(access->op == OP_STORE ? ptx_written_address : ptx_address)(printer, access->args[0]),
                            (uint32_t)layout_store_size(printer->fn->module, type), 1U << MIN(access->detail, 4),
                            ptx_class_of(printer, type), NULL};
    unsigned space = transfer.address.space;
    if (access->flags & FLAG_VOLATILE)
        transfer.qualifier =
            space == SPACE_LOCAL || space == SPACE_CONSTANT || space == SPACE_PARAMETER ? NULL : ".volatile";
    else if (access->op == OP_LOAD && space == SPACE_GLOBAL && access->access->facts & ACCESS_INVARIANT)
        transfer.qualifier = ".nc";
    return transfer;
}

static void print_vector_access(PtxPrinter *printer, const Inst *inst, Value vector)
{
    Type type = func_type(printer->fn, vector);
    Buffer lanes = {.arena = printer->scratch};
    for (uint32_t i = 0; i < type_lanes(type); i++)
        buffer_format(&lanes, "%s%s", i ? ", " : "",
                      inst->op == OP_LOAD ? ptx_result_part(printer, vector, i)
                                          : ptx_operand_in_register(printer, func_operand(printer->fn, vector, i)));
    PtxTransfer transfer = transfer_of(printer, inst, type);
    const char *form = arena_format(printer->scratch, "%s.v%u%s", access_text(printer, transfer), type_lanes(type),
                                    ptx_type(printer, 'b', type));
    const char *address = ptx_address_text(printer, transfer.address);
    if (inst->op == OP_LOAD)
        ptx_line(printer, "ld%s {%.*s}, %s", form, (int)lanes.size, lanes.bytes, address);
    else
        ptx_line(printer, "st%s %s, {%.*s}", form, address, (int)lanes.size, lanes.bytes);
}

static void print_access(PtxPrinter *printer, const Inst *inst)
{
    Value data = inst->op == OP_LOAD ? printer->current : inst->args[1],
          extension = printer->values[printer->current].extension;
    Type type = func_type(printer->fn, data);
    if (type_is_vector(type)) {
        print_vector_access(printer, inst, data);
        return;
    }
    PtxTransfer transfer = transfer_of(printer, inst, type);
    if (inst->op == OP_STORE)
        ptx_store(printer, transfer, ptx_operand_in_register(printer, data));
    else if (!extension)
        ptx_load(printer, transfer, ptx_result(printer, data));
    else
        ptx_line(printer, "ld%s%s %s, %s", access_text(printer, transfer),
                 ptx_type(printer, func_op(printer->fn, extension) == OP_SEXT ? 's' : 'u', type),
                 ptx_result(printer, extension), ptx_address_text(printer, transfer.address));
}

static void print_space_cast(PtxPrinter *printer, const Inst *inst)
{
    const Inst *source = &printer->fn->insts[inst->args[0]];
    PtxAddress address = source->op == OP_ALLOCA || is_variable(source)
                             ? object_address(printer, inst->args[0])
                             : (PtxAddress){type_address_space(source->type), ptx_operand(printer, inst->args[0]), 0};
    unsigned space = type_address_space(inst->type);
    if (space == SPACE_PARAMETER || address.space == SPACE_PARAMETER)
        ptx_require(printer, "the generic address of a parameter", 75, 77);
    const char *reg = compute_address(printer, address, space);
    ptx_line(printer, "mov.b64 %s, %s", ptx_result(printer, printer->current), reg);
}

static void print_stack_change(PtxPrinter *printer, const Inst *inst)
{
    ptx_require(printer, "a stack that grows at run time", 75, 73);
    if (inst->op == OP_STACK_RESTORE) {
        const char *local = ptx_new_register(printer, PTX_64);
        ptx_line(printer, "cvta.to.local.u64 %s, %s", local, ptx_operand_in_register(printer, inst->args[0]));
        ptx_line(printer, "stackrestore.u64 %s", local);
        return;
    }
    ptx_print(printer, inst->op == OP_STACK_SAVE
                           ? "stacksave.u64 $d"
                           : arena_format(printer->scratch, "alloca.u64 $d, $0, %u", 1U << MAX(inst->detail, 3)));
    if (!type_address_space(inst->type))
        ptx_print(printer, "cvta.local.u64 $d, $d");
}

bool ptx_print_memory(PtxPrinter *printer)
{
    const Inst *inst = &printer->fn->insts[printer->current];
    switch (inst->op) {
    case OP_LOAD:
    case OP_STORE: print_access(printer, inst); return true;
    case OP_ADDRSPACECAST: print_space_cast(printer, inst); return true;
    case OP_DYNAMIC_ALLOCA:
    case OP_STACK_SAVE:
    case OP_STACK_RESTORE: print_stack_change(printer, inst); return true;
    case OP_ALLOCA:
    case OP_BUILD_VECTOR:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
    case OP_PREFETCH: return true;
    default: return false;
    }
}
