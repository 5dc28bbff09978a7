/* llvm/import/strict_floats.c: translates calls of llvm.experimental.constrained.*. Their rounding mode only promises
 * what the mode of the moment is, so it can be dropped. */
#include "llvm/import/intrinsic_calls.h"
#include "llvm/import/metadata.h"

static bool has_constrained_form(unsigned op)
{
    return op_infos[op].typing == TYPING_FLOAT || (op >= OP_FPTRUNC && op <= OP_SITOFP) || op == OP_LRINT ||
           op == OP_LROUND || op == OP_FCMP || op == OP_POWI || op == OP_LDEXP;
}

/* OP_DELETED if there is none. */
static Op find_operation(Text name)
{
    if (text_is(name, "fcmps"))
        return OP_FCMP;
    if (text_is(name, "llrint") || text_is(name, "llround"))
        return text_is(name, "llrint") ? OP_LRINT : OP_LROUND;
    for (unsigned op = 0; op < OP_COUNT; op++) {
        const char *spelling = op_infos[op].spelling;
        if (has_constrained_form(op) && text_is(name, strchr(spelling, '.') ? strchr(spelling, '.') + 1 : spelling))
            return (Op)op;
    }
    return OP_DELETED;
}

static unsigned find_predicate(Importer *importer, const Call *call)
{
    Text name = metadata_string(metadata_at(importer, call->metadata[0]));
    for (unsigned predicate = FCMP_OEQ; predicate < FCMP_TRUE; predicate++) {
        if (text_is(name, predicate_name(predicate)))
            return predicate;
    }
    reject(importer, call, "unknown predicate for");
}

Value import_strict(Importer *importer, const Call *call)
{
    Text name = {call->intrinsic->name.bytes + strlen(CONSTRAINED_PREFIX),
                 call->intrinsic->name.length - strlen(CONSTRAINED_PREFIX)};
    const char *dot = memchr(name.bytes, '.', name.length);
    name.length = dot ? (size_t)(dot - name.bytes) : name.length;
    Op op = find_operation(name);
    Type type = call->signature->result.type;
    if (!op || type_is_scalable(type))
        reject(importer, call, "unknown or unsupported intrinsic");
    uint32_t count = (uint32_t)op_infos[op].operand_count;
    require(importer, call, call->signature->count > count && call->metadata[0]);
    for (uint32_t i = 1; i <= call->signature->count; i++)
        require(importer, call, (call->operands[i] != 0) == (i <= count));
    unsigned predicate = op == OP_FCMP ? find_predicate(importer, call) : 0;
    bool ignores = text_is(metadata_string(metadata_at(importer, call->last_metadata)), "fpexcept.ignore");
    Value v = draft_add_list(importer, OP_STRICT, type, 0, call->operands + 1, count);
    draft_inst(importer, v)->detail = predicate;
    draft_inst(importer, v)->bits =
        op | (text_is(name, "fcmps") ? STRICT_SIGNALS : 0) | (ignores ? STRICT_IGNORES_EXCEPTIONS : 0);
    return v;
}
