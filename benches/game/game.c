/* The game of `python3 -m benches.game`, in C. Its arguments and its output are those of game.py. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "pathema.h"

enum { MOST = 8192 };

static long long now(void) {
    struct timespec it;
    clock_gettime(CLOCK_MONOTONIC, &it);
    return it.tv_sec * 1000000000LL + it.tv_nsec;
}

static void check(PathemaError *error) {
    if (!error) return;
    fprintf(stderr, "%s\n", pathema_error_message(error));
    exit(1);
}

int main(int count, char **given) {
    static uint32_t who[MOST];
    static float points[3 * MOST];
    static uint64_t ends[MOST], ids[MOST];
    if (count != 4) return 2;
    size_t movers = atoi(given[2]), first = 0, last = 0;
    PathemaPlay *play;
    PathemaMind *mind;
    check(pathema_play_load(given[1], &play));
    check(pathema_mind_new(play, 0, &mind));
    check(pathema_mind_set_budget(mind, atoi(given[3]), "Player"));
    for (size_t it = 0; it < movers; it++) {
        char name[32];
        snprintf(name, sizeof name, "guest_%zu", it + 1);
        check(pathema_mind_handle(mind, name, &who[it]));
        points[3 * it] = it;
    }
    PathemaValue whom = {.kind = PATHEMA_VALUE_TYPE_ENTITY, .text = "guest_1"};
    for (uint64_t frame = 0; frame < 3600; frame++) {
        long long start = now();
        uint64_t time = frame * 1000 / 60;
        while (first < last && ends[first % MOST] <= time) check(pathema_mind_done(mind, ids[first++ % MOST]));
        check(pathema_mind_moved_all(mind, who, points, movers));
        if (frame % 60 == 30) check(pathema_mind_make(mind, "Player", "insult", &whom, 1));
        const PathemaOrder *orders;
        size_t many, before = last;
        check(pathema_mind_step(mind, time, &orders, &many));
        for (size_t it = 0; it < many; it++) {
            if (orders[it].kind != PATHEMA_ORDER_TYPE_DIRECT) continue;
            ends[last % MOST] = time + orders[it].takes;
            ids[last++ % MOST] = orders[it].id;
        }
        printf("%lld %zu\n", now() - start, last - before);
    }
    long long start = now();
    const char *save;
    check(pathema_mind_save(mind, &save));
    printf("%lld 0\n", now() - start);
    return 0;
}
