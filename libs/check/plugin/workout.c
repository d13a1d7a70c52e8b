#include "check/plugin/workout.h"

enum { ADDING_STEPS = 5, BRIEF_DIVISOR = 8, QUESTIONS = 24, BRIEF_QUESTIONS = 2 };

/* It grows, churns, empties and fills again. */
static const batch_plan plans[] = {
    {0, 0, 0},  {0, 0, 1},   {0, 0, 6},   {0, 0, 150},   {0, 0, 2400}, {0, 100, 0},
    {0, 2, 0},  {30, 0, 0},  {0, 0, 300}, {20, 30, 500}, {1, 1, 3},    {90, 50, 20},
    {0, 50, 0}, {100, 0, 0}, {0, 0, 700}, {40, 60, 90},
};

static void ask_some(strict_host *host, workout w, const query_call *call, workout_totals *totals) {
    for (uint32_t i = 0; i < (w.brief ? BRIEF_QUESTIONS : QUESTIONS); i++) {
        question q;
        question_pick(host, call, &q);
        q.stop_at_flush = w.stops_early ? 1 + i % 3 : 0;
        const answer given = question_ask(host, &q);
        totals->order_hash = mix_bits(totals->order_hash + given.order_hash);
        totals->reported += given.count;
        totals->wanted += given.wanted;
    }
}

bool workout_step(strict_host *host, workout w, uint32_t step, workout_totals *totals) {
    if (!host->index || step >= (w.only_adds ? ADDING_STEPS : sizeof plans / sizeof *plans)) {
        return false;
    }
    batch_plan plan = plans[step];
    plan.added = w.brief ? (plan.added + BRIEF_DIVISOR - 1) / BRIEF_DIVISOR : plan.added;
    /* The first questions go to an index that has had no `apply`. */
    if (step > 0 && !strict_host_apply(host, plan)) {
        return false;
    }
    if (w.write_protected) {
        heap_set_writable(&host->memory, false);
    }
    ask_some(host, w, w.only_call ? w.only_call : &cull_call, totals);
    if (!w.only_call && host->trial->type->table.cast) {
        ask_some(host, w, &cast_call, totals);
    }
    if (w.write_protected) {
        heap_set_writable(&host->memory, true);
    }
    return true;
}

workout_totals workout_run(trial *t, workout w) {
    workout_totals totals = {0};
    strict_host *host = strict_host_open(t, w.settings);
    for (uint32_t step = 0; workout_step(host, w, step, &totals);) {
        step++;
    }
    totals.requests = host->requests;
    strict_host_close(host);
    return totals;
}

void workout_run_usual(trial *t) {
    workout_run(t, (workout){0});
}
