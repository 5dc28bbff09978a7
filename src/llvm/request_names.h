/* llvm/request_names.h: LLVM's string attributes and module flags for the fields of ir/requests.h. */
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef enum RequestForm {
    FORM_OF_TEXT,
    FORM_OF_NUMBER,
    FORM_OF_CHOICE, /* The field holds the place among `choices`, from 1. */
    FORM_OF_SWITCH, /* 1, unless the value is "false". */
    FORM_OF_WISH,   /* The same as a Wish. */
} RequestForm;

/* What LLVM does with the flags of two modules that it links. */
typedef enum FlagMerge { MERGE_ERROR = 1, MERGE_WARNING, MERGE_OVERRIDE = 4, MERGE_MAX = 7, MERGE_MIN } FlagMerge;

typedef struct RequestName {
    const char *name;
    uint16_t offset;
    uint8_t form, merge;
    const char *const *choices; /* Up to a null. */
    uint32_t bias;              /* Added to a number, so that 0 can stand for "not given". */
    uint32_t usual;             /* A field of this value need not be kept. */
} RequestName;

/* Into CodeRequests and ModuleRequests. Each ends with a null name. */
extern const RequestName attribute_requests[], flag_requests[];

static inline uint32_t *request_number(const void *requests, const RequestName *name)
{
    return (uint32_t *)((char *)requests + name->offset);
}

static inline const char **request_text(const void *requests, const RequestName *name)
{
    return (const char **)((char *)requests + name->offset);
}
