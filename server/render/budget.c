#include "render/budget.h"

struct take *budget_plan(struct production *production, struct attempt *attempt, struct error *error)
{
    (void)attempt;
    struct take *take = take_open(production, take_as_requested(production->request), NULL, error);
    if (take && take_plan(take, error))
        return take;
    take_free(take);
    return NULL;
}

bool budget_review(const struct take *take, size_t size, struct attempt *attempt, bool *again,
                   struct error *error)
{
    int most = take->production->request->max_bytes;
    *attempt = (struct attempt){ attempt->passes_done + 1, size };
    *again = false;
    return !most || size <= (size_t)most ||
           error_at(error, ERROR_OVER_BUDGET, "/max_bytes",
                    "The result takes %zu bytes, and `max_bytes` is %d.", size, most);
}
