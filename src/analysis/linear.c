/* analysis/linear.c: arithmetic on sums, which are kept with their terms in order and none of them zero. */
#include "analysis/linear.h"
#include "ir/known_bits.h"

static Linear *new_sum(LinearPool *pool, uint32_t width, uint64_t constant, uint32_t term_room)
{
    Linear *sum = arena_allocate(pool->arena, sizeof(Linear) + term_room * sizeof(Term));
    *sum = (Linear){.width = width, .constant = sign_extend(constant, width)};
    return sum;
}

static Linear *copy_sum(LinearPool *pool, const Linear *sum)
{
    return arena_copy(pool->arena, sum, sizeof(Linear) + sum->term_count * sizeof(Term));
}

static uint32_t term_rank(const Term *term)
{
    return term->atom->number * 2 + term->is_signed;
}

static uint64_t hash_sum(uint64_t hash, const Linear *sum)
{
    hash = hash_mix(hash_mix(hash, sum->width), (uint64_t)sum->constant);
    for (uint32_t i = 0; i < sum->term_count; i++)
        hash = hash_mix(hash_mix(hash, term_rank(&sum->terms[i])), (uint64_t)sum->terms[i].factor);
    return hash;
}

static bool atoms_match(const Atom *first, const Atom *second)
{
    return first->op == second->op && first->value == second->value && first->is_exact == second->is_exact &&
           (!first->left || linear_equal(first->left, second->left)) &&
           (!first->right || linear_equal(first->right, second->right));
}

/* Products could otherwise nest as deep as a loop is long, or double with each step, and they are walked recursively.
 */
enum { MAX_ATOM_SIZE = 250 };

static uint32_t size_of_atoms(const Linear *sum)
{
    uint32_t size = 0;
    for (uint32_t i = 0; sum && i < sum->term_count; i++)
        size += sum->terms[i].atom->size;
    return size;
}

static Atom *intern_atom(LinearPool *pool, Atom wanted)
{
    uint64_t key = wanted.value;
    if (wanted.left)
        key = hash_sum(wanted.op, wanted.left);
    if (wanted.right)
        key = hash_sum(key, wanted.right);
    for (key &= UINT64_MAX >> 1;; key++) {
        uint64_t *slot = int_map_slot(pool->arena, &pool->atoms, key);
        if (!*slot) {
            wanted.size = (uint16_t)MIN(1 + size_of_atoms(wanted.left) + size_of_atoms(wanted.right), MAX_ATOM_SIZE);
            wanted.number = pool->atoms.count;
            *slot = (uintptr_t)arena_copy(pool->arena, &wanted, sizeof wanted);
        }
        Atom *atom = (Atom *)(uintptr_t)*slot;
        if (atoms_match(atom, &wanted))
            return atom;
    }
}

const Linear *linear_constant(LinearPool *pool, uint32_t width, int64_t constant)
{
    return new_sum(pool, width, (uint64_t)constant, 0);
}

const Linear *linear_from_term(LinearPool *pool, uint32_t width, Term term)
{
    if (term.atom->op == OP_ADD && term.atom->width >= width)
        return linear_scale(pool, linear_truncate(pool, term.atom->left, width), term.factor);
    const Linear *divisor = term.atom->is_exact && term.atom->width >= width ? term.atom->right : NULL;
    if (divisor && divisor->constant > 0 && term.factor % divisor->constant == 0)
        return linear_scale(pool, linear_truncate(pool, term.atom->left, width), term.factor / divisor->constant);
    Linear *sum = new_sum(pool, width, 0, 1);
    term.factor = sign_extend((uint64_t)term.factor, width);
    term.is_signed &= term.atom->width < width;
    if (term.factor)
        sum->terms[sum->term_count++] = term;
    return sum;
}

static const Linear *sum_of_atom(LinearPool *pool, Atom atom)
{
    return linear_from_term(pool, atom.width, (Term){intern_atom(pool, atom), 1, false});
}

static const Linear *integer_value(LinearPool *pool, Value v, uint32_t width)
{
    if (func_op(pool->fn, v) == OP_CONST)
        return new_sum(pool, width, pool->fn->insts[v].bits, 0);
    return sum_of_atom(pool, (Atom){.op = OP_FORWARD, .width = width, .value = v});
}

const Linear *linear_value(LinearPool *pool, Value v)
{
    Type type = func_type(pool->fn, v);
    if (value_is_undefined(pool->fn, v))
        return NULL;
    if (!type_is_pointer(type))
        return integer_value(pool, v, type_width(type));
    Linear *sum = new_sum(pool, layout_lane_bits(pool->fn->module, type), 0, 0);
    sum->base = v;
    return sum;
}

const Linear *linear_without_base(LinearPool *pool, const Linear *sum)
{
    if (!sum || !sum->base)
        return sum;
    Linear *offset = copy_sum(pool, sum);
    offset->base = 0;
    return offset;
}

const Linear *linear_as_integer(LinearPool *pool, const Linear *sum)
{
    if (!sum || !sum->base)
        return sum;
    return linear_add(pool, linear_without_base(pool, sum), integer_value(pool, sum->base, sum->width));
}

const Linear *linear_add_scaled(LinearPool *pool, const Linear *sum, const Linear *addend, int64_t factor)
{
    if (sum && (sum->base || factor != 1))
        addend = linear_as_integer(pool, addend);
    if (!sum || !addend)
        return NULL;
    ASSERT(sum->width == addend->width);
    uint64_t constant = (uint64_t)sum->constant + (uint64_t)addend->constant * (uint64_t)factor;
    Linear *result = new_sum(pool, sum->width, constant, sum->term_count + addend->term_count);
    result->base = sum->base | addend->base;
    for (uint32_t i = 0, j = 0; i < sum->term_count || j < addend->term_count;) {
        uint32_t own_rank = i < sum->term_count ? term_rank(&sum->terms[i]) : UINT32_MAX;
        uint32_t added_rank = j < addend->term_count ? term_rank(&addend->terms[j]) : UINT32_MAX;
        Term term = own_rank <= added_rank ? sum->terms[i] : addend->terms[j];
        uint64_t total = own_rank <= added_rank ? (uint64_t)sum->terms[i++].factor : 0;
        if (added_rank <= own_rank)
            total += (uint64_t)addend->terms[j++].factor * (uint64_t)factor;
        term.factor = sign_extend(total, sum->width);
        if (term.factor)
            result->terms[result->term_count++] = term;
    }
    return result->term_count <= MAX_TERMS ? result : NULL;
}

const Linear *linear_add(LinearPool *pool, const Linear *left, const Linear *right)
{
    return linear_add_scaled(pool, left, right, 1);
}

const Linear *linear_subtract(LinearPool *pool, const Linear *left, const Linear *right)
{
    return linear_add_scaled(pool, right && right->base ? linear_as_integer(pool, left) : left, right, -1);
}

const Linear *linear_offset(LinearPool *pool, const Linear *sum, int64_t offset)
{
    if (!sum || !offset)
        return sum;
    Linear *result = copy_sum(pool, sum);
    result->constant = sign_extend((uint64_t)sum->constant + (uint64_t)offset, sum->width);
    return result;
}

const Linear *linear_scale(LinearPool *pool, const Linear *sum, int64_t factor)
{
    if (!sum || factor == 1)
        return sum;
    return linear_add_scaled(pool, linear_constant(pool, sum->width, 0), sum, factor);
}

/* Products are multiplied out, so that (x + 1) * y and x * y are a plain y apart. */
const Linear *linear_multiply(LinearPool *pool, const Linear *left, const Linear *right)
{
    left = linear_as_integer(pool, left);
    right = linear_as_integer(pool, right);
    if (!left || !right)
        return NULL;
    uint32_t width = left->width;
    const Linear *product = linear_scale(pool, left, right->constant);
    for (uint32_t j = 0; j < right->term_count; j++) {
        Term outer = right->terms[j];
        Term scaled = {outer.atom, (int64_t)((uint64_t)outer.factor * (uint64_t)left->constant), outer.is_signed};
        product = linear_add(pool, product, linear_from_term(pool, width, scaled));
        for (uint32_t i = 0; i < left->term_count && product; i++) {
            Term first = left->terms[i], second = outer;
            if (first.atom->size + second.atom->size >= MAX_ATOM_SIZE)
                return NULL;
            int64_t factor = (int64_t)((uint64_t)first.factor * (uint64_t)second.factor);
            first.factor = second.factor = 1;
            if (term_rank(&first) > term_rank(&second))
                SWAP(first, second);
            Atom atom = {.op = OP_MUL,
                         .width = width,
                         .left = linear_from_term(pool, width, first),
                         .right = linear_from_term(pool, width, second)};
            product = linear_add_scaled(pool, product, sum_of_atom(pool, atom), factor);
        }
    }
    return product;
}

static const Linear *divide(LinearPool *pool, const Linear *sum, uint64_t divisor, bool is_exact)
{
    sum = linear_as_integer(pool, sum);
    if (!sum || divisor == 1)
        return sum;
    if (!sum->term_count)
        return new_sum(pool, sum->width, ((uint64_t)sum->constant & low_mask(sum->width)) / divisor, 0);
    const Linear *right = new_sum(pool, sum->width, divisor, 0);
    return sum_of_atom(pool,
                       (Atom){.op = OP_UDIV, .width = sum->width, .left = sum, .right = right, .is_exact = is_exact});
}

const Linear *linear_divide(LinearPool *pool, const Linear *sum, uint64_t divisor)
{
    return divide(pool, sum, divisor, false);
}

const Linear *linear_divide_exactly(LinearPool *pool, const Linear *sum, uint64_t divisor)
{
    return divide(pool, sum, divisor, true);
}

const Linear *linear_extreme(LinearPool *pool, Op op, const Linear *left, const Linear *right)
{
    left = linear_as_integer(pool, left);
    right = linear_as_integer(pool, right);
    if (!left || !right)
        return NULL;
    if (left->term_count || right->term_count)
        return sum_of_atom(pool, (Atom){.op = op, .width = left->width, .left = left, .right = right});
    bool is_less = op == OP_SMIN || op == OP_SMAX ? left->constant < right->constant
                                                  : (uint64_t)left->constant < (uint64_t)right->constant;
    return is_less == (op == OP_SMIN || op == OP_UMIN) ? left : right;
}

const Linear *linear_truncate(LinearPool *pool, const Linear *sum, uint32_t width)
{
    sum = linear_as_integer(pool, sum);
    if (!sum || sum->width == width)
        return sum;
    const Linear *result = linear_constant(pool, width, sum->constant);
    for (uint32_t i = 0; i < sum->term_count; i++)
        result = linear_add(pool, result, linear_from_term(pool, width, sum->terms[i]));
    return result;
}

const Linear *linear_extend(LinearPool *pool, const Linear *sum, uint32_t width, bool is_signed)
{
    sum = linear_as_integer(pool, sum);
    if (!sum || sum->width == width)
        return sum;
    if (!sum->term_count)
        return new_sum(pool, width, (uint64_t)sum->constant & (is_signed ? UINT64_MAX : low_mask(sum->width)), 0);
    const Term *only = &sum->terms[0];
    if (sum->term_count == 1 && only->factor == 1 && !sum->constant && only->atom->width == sum->width)
        return linear_from_term(pool, width, (Term){only->atom, 1, is_signed});
    Atom *whole = intern_atom(pool, (Atom){.op = OP_ADD, .width = sum->width, .left = sum});
    return linear_from_term(pool, width, (Term){whole, 1, is_signed});
}

bool linear_distance(const Linear *left, const Linear *right, int64_t *distance)
{
    if (!left || !right || left->width != right->width || left->base != right->base ||
        left->term_count != right->term_count)
        return false;
    for (uint32_t i = 0; i < left->term_count; i++) {
        const Term *first = &left->terms[i], *second = &right->terms[i];
        if (term_rank(first) != term_rank(second) || first->factor != second->factor)
            return false;
    }
    *distance = sign_extend((uint64_t)left->constant - (uint64_t)right->constant, left->width);
    return true;
}

bool linear_equal(const Linear *left, const Linear *right)
{
    int64_t distance;
    return linear_distance(left, right, &distance) && !distance;
}

unsigned linear_trailing_zeros(const LinearPool *pool, const Linear *sum)
{
    if (!sum || sum->base)
        return 0;
    unsigned least = MIN(trailing_zeros((uint64_t)sum->constant), sum->width);
    for (uint32_t i = 0; i < sum->term_count; i++) {
        const Term *term = &sum->terms[i];
        unsigned zeros = trailing_zeros((uint64_t)term->factor);
        if (zeros < least && term->atom->op == OP_FORWARD)
            zeros += trailing_zeros(~known_bits(pool->fn, term->atom->value).zeros);
        else if (zeros < least && term->atom->op == OP_ADD)
            zeros += linear_trailing_zeros(pool, term->atom->left);
        least = MIN(least, zeros);
    }
    return least;
}

/* Expansion. */

static Value expand_atom(Builder *builder, const Atom *atom)
{
    if (atom->op == OP_FORWARD)
        return build_cast(builder, OP_PTRTOINT, type_int(atom->width), atom->value);
    Value left = linear_expand(builder, atom->left);
    return atom->op == OP_ADD ? left : build_binary(builder, atom->op, left, linear_expand(builder, atom->right));
}

static Value add_term(Builder *builder, Value total, const Term *term, uint32_t width)
{
    Value v = build_resize(builder, type_int(width), expand_atom(builder, term->atom), term->is_signed);
    if (total && type_is_pointer(func_type(builder->fn, total))) {
        if (term->factor > 0)
            return build_ptradd(builder, total, v, term->factor, 0);
        return build_ptradd(builder, total, build_binary_int(builder, OP_MUL, v, term->factor), 1, 0);
    }
    bool subtracts = total && term->factor < 0;
    int64_t factor = subtracts ? (int64_t)(0 - (uint64_t)term->factor) : term->factor;
    if (factor != 1)
        v = build_binary_int(builder, OP_MUL, v, factor);
    return total ? build_binary(builder, subtracts ? OP_SUB : OP_ADD, total, v) : v;
}

Value linear_expand(Builder *builder, const Linear *sum)
{
    Value total = sum->base;
    for (uint32_t i = 0; i < sum->term_count; i++) {
        if (sum->terms[i].factor > 0)
            total = add_term(builder, total, &sum->terms[i], sum->width);
    }
    int64_t constant = sum->constant;
    if (!total) {
        total = constant_int(builder->fn, type_int(sum->width), constant);
        constant = 0;
    }
    for (uint32_t i = 0; i < sum->term_count; i++) {
        if (sum->terms[i].factor < 0)
            total = add_term(builder, total, &sum->terms[i], sum->width);
    }
    if (sum->base)
        return build_offset(builder, total, constant, 0);
    return constant ? build_binary_int(builder, OP_ADD, total, constant) : total;
}

uint32_t linear_cost(const Linear *sum)
{
    enum { DIVISION_COST = 4 };
    uint32_t parts = sum->term_count + (sum->base != 0) + (sum->constant != 0);
    uint32_t cost = parts ? parts - 1 : 0;
    for (uint32_t i = 0; i < sum->term_count; i++) {
        const Term *term = &sum->terms[i];
        const Atom *atom = term->atom;
        cost += term->factor != 1 && term->factor != -1;
        if (atom->left)
            cost += linear_cost(atom->left) + 1;
        if (atom->right)
            cost += linear_cost(atom->right);
        if (atom->op == OP_UDIV && !is_power_of_two((uint64_t)atom->right->constant))
            cost += DIVISION_COST;
    }
    return cost;
}
