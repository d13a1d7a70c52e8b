// What the peers' drivers share: the command line, and the replay's phases taking lambdas.
#ifndef PCZ_BENCH_PEER_H
#define PCZ_BENCH_PEER_H

#include "cli/bench/replay.h"

#include <cstdio>
#include <exception>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

inline vec3s operator+(vec3s a, vec3s b) {
    return glms_vec3_add(a, b);
}

inline vec3s operator-(vec3s a, vec3s b) {
    return glms_vec3_sub(a, b);
}

inline vec3s operator*(vec3s a, float scale) {
    return glms_vec3_scale(a, scale);
}

struct Box {
    vec3s center, half;

    bool touches_sphere(const workload_query &sphere) const {
        const vec3s gap =
            glms_vec3_maxv(glms_vec3_abs(center - sphere.point) - half, glms_vec3_zero());
        return glms_vec3_norm2(gap) <= sphere.vector.x * sphere.vector.x;
    }

    bool touches_box(const workload_query &box) const {
        const vec3s gap = glms_vec3_abs(center - box.point) - half - box.vector;
        return gap.x <= 0 && gap.y <= 0 && gap.z <= 0;
    }
};

// The ids of one answer. Every peer writes them out, as pcz does.
class Answer {
  public:
    explicit Answer(const workload &load) : ids(2 * size_t{load.objects.count}), end(ids.data()) {
    }
    void clear() {
        end = ids.data();
    }
    void add(uint32_t id) {
        *end++ = id;
    }
    uint32_t count() const {
        return static_cast<uint32_t>(end - ids.data());
    }
    uint32_t operator[](uint32_t index) const {
        return ids[index];
    }

  private:
    std::vector<uint32_t> ids;
    uint32_t *end;
};

// Memory is counted from its construction.
class Replay {
  public:
    Replay(const workload &load, const char *name) : run(replay_begin(&load, name, {}, &error)) {
    }

    template <class Make> void build(Make make) {
        check(replay_build(with(make), [](void *self) -> pcz_status {
            as<Make>(self)();
            return PCZ_OK;
        }));
    }

    template <class Move, class Home> void update(Move move, Home home) {
        using Both = std::pair<Move, Home>;
        Both both{move, home};
        check(replay_update(
            with(both),
            [](void *self, const vec3s *positions) -> pcz_status {
                as<Both>(self).first(positions);
                return PCZ_OK;
            },
            [](void *self, uint32_t object) { return as<Both>(self).second(object); }));
    }

    // `see` fills `answer`. An empty `dump_path` means no dump.
    template <class See> void cull(See see, const Answer &answer, const std::string &dump_path) {
        using Both = std::pair<See, const Answer &>;
        Both both{see, answer};
        check(replay_cull(
            with(both),
            [](void *self, uint32_t camera, uint32_t *count) -> pcz_status {
                as<Both>(self).first(camera);
                *count = as<Both>(self).second.count();
                return PCZ_OK;
            },
            [](void *self, uint32_t index) { return as<Both>(self).second[index]; },
            dump_path.empty() ? nullptr : dump_path.c_str()));
    }

    // `ask` returns the number of hits.
    template <class Ask> void queries(const char *phase, const workload_queries &list, Ask ask) {
        check(replay_queries(
            with(ask), phase, &list,
            [](void *self, const workload_query *query, uint32_t *hits) -> pcz_status {
                *hits = as<Ask>(self)(*query);
                return PCZ_OK;
            }));
    }

    template <class Find> void pairs(Find find) {
        check(replay_pairs(with(find), [](void *self, uint32_t *count) -> pcz_status {
            *count = as<Find>(self)();
            return PCZ_OK;
        }));
    }

    void memory() const {
        replay_memory(&run);
    }

  private:
    template <class Engine> const replay *with(Engine &engine) {
        run.engine = &engine;
        return &run;
    }

    template <class Engine> static Engine &as(void *self) {
        return *static_cast<Engine *>(self);
    }

    void check(pcz_status status) {
        run.engine = nullptr;
        if (status != PCZ_OK) {
            throw std::runtime_error(error.message);
        }
    }

    pcz_error error{};
    replay run;
};

using Options = std::map<std::string, std::string>;

inline void require_flat_motion(const workload &load) {
    bool flat = load.parts.count == load.movers.count;
    for (uint32_t zone = 0; zone < load.zones.count; zone++) {
        flat = flat && load.zones.items[zone].carrier == WORKLOAD_NONE;
    }
    if (!flat) {
        throw std::runtime_error("this engine has no hierarchies or carried zones");
    }
}

// Runs `PROGRAM WORKLOAD [OPTION VALUE]...`. `options` holds the known ones, with their defaults.
inline int peer_main(int argc, char **argv, Options options,
                     void (*drive)(const workload &, const Options &)) {
    bool usable = argc % 2 == 0;
    for (int i = 2; usable && i < argc; i += 2) {
        usable = options.count(argv[i]) > 0;
        if (usable) {
            options[argv[i]] = argv[i + 1];
        }
    }
    if (!usable) {
        std::fprintf(stderr, "usage: %s WORKLOAD", argv[0]);
        for (const auto &[name, value] : options) {
            std::fprintf(stderr, " [%s %s]", name.c_str(), value.empty() ? "FILE" : value.c_str());
        }
        std::fputc('\n', stderr);
        return 2;
    }
    workload load;
    pcz_error error;
    int status = 0;
    try {
        if (workload_read(argv[1], &load, &error) != PCZ_OK) {
            throw std::runtime_error(error.message);
        }
        drive(load, options);
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s: %s\n", argv[0], failure.what());
        status = 1;
    }
    workload_release(&load);
    return status;
}

#endif
