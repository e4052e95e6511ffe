// Packs the throws that are in flight together, in order, as most sites have none and a vertex is dear.

import package::flow::grid::job;

@group(0) @binding(3) var<storage> throws: array<mat3x4f>;
@group(0) @binding(4) var<storage, read_write> flying: array<mat3x4f>;
// Three indexed indirect draws of five words, the second of which is their instances.
@group(0) @binding(5) var<storage, read_write> draws: array<u32>;

const GATHERERS = 256u;

var<workgroup> counts: array<u32, GATHERERS>;

fn is_flying(index: u32) -> bool {
    return index < job.count && throws[index][1].w > 0.0;
}

@compute @workgroup_size(GATHERERS)
fn gather(@builtin(local_invocation_index) number: u32) {
    let share = (job.count + GATHERERS - 1u) / GATHERERS;
    var count = 0u;
    for (var index = number * share; index < (number + 1u) * share; index++) {
        count += u32(is_flying(index));
    }
    counts[number] = count;
    workgroupBarrier();
    var place = 0u;
    for (var before = 0u; before < number; before++) {
        place += counts[before];
    }
    for (var index = number * share; index < (number + 1u) * share; index++) {
        if is_flying(index) {
            flying[place] = throws[index];
            place++;
        }
    }
    if number + 1u == GATHERERS {
        draws[1] = place;
        draws[6] = place;
        draws[11] = place;
    }
}
