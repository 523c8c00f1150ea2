rule factorise:
    """Fit one method at one grid point, for a block of seeds."""
    input:
        unpack(plan.fit_inputs),
    output:
        paths.FIT,
    log:
        "logs/{dataset}/factorise/{method}/{point}/seeds-{seeds}.log",
    priority: 1  # a K-means job of many threads would hold cores idle while it waits for the rest
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(10, per_seed=2),
        runtime=minutes(0, per_seed=0.05),
    params:
        job=plan.fit_job,
        code=lambda w: plan.method_code("factorise", w.dataset, w.method),
    script:
        "../scripts/factorise.py"


rule trace:
    """Run long fits at one point, and score them along the way."""
    input:
        unpack(plan.fit_inputs),
        measure_graphs_file=plan.graphs,
    output:
        paths.TRACE,
    log:
        "logs/{dataset}/trace/{method}/{point}.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        mem_mb=memory(10),
        runtime=minutes(1),
    params:
        job=plan.trace_job,
        code=lambda w: plan.method_code("trace", w.dataset, w.method),
    script:
        "../scripts/trace.py"


rule model:
    """Fit the recommended method in full, so that it can report and assign new samples."""
    input:
        unpack(plan.model_inputs),
    output:
        paths.MODEL,
    log:
        "logs/{dataset}/model.log",
    conda:
        ENVIRONMENT
    threads: threads_by_size
    resources:
        mem_mb=memory(12),
        runtime=minutes(0.2),
    params:
        recipe=plan.model_recipe,
        code=lambda w: plan.method_code("model", w.dataset, plan.recommended(w)),
    script:
        "../scripts/model.py"
