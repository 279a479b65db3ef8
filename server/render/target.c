#include "render/target.h"

#include "render/request.h"

const struct choice target_choices[] = {
    { 0 },
};

bool target_check(const struct request *request, struct error *error)
{
    return request->target == TARGET_NONE ||
           error_at(error, ERROR_INVALID_VALUE, "/target", "Unknown target.");
}
