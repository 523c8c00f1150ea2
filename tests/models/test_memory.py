import pytest

from coufc.models.memory import cgroup_limits

NO_LIMIT = 9223372036854771712  # as cgroup v1 spells it


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        pytest.param(
            "0::/system.slice/slurmstepd.scope/job_7/step_0/user/task_0\n",
            {
                "system.slice/slurmstepd.scope/job_7/memory.max": 4000,
                "system.slice/slurmstepd.scope/job_7/step_0/user/task_0/memory.max": "max",
                "system.slice/slurmstepd.scope/job_8/memory.max": 1,
            },
            id="Slurm on v2",
        ),
        pytest.param(
            "7:cpu,cpuacct:/other\n4:memory:/slurm/uid_1/job_7/step_0\n0::/\n",
            {
                "memory/memory.limit_in_bytes": NO_LIMIT,
                "memory/slurm/uid_1/job_7/memory.limit_in_bytes": 4000,
                "memory/slurm/uid_1/job_7/step_0/memory.limit_in_bytes": NO_LIMIT,
                "memory/other/memory.limit_in_bytes": 1,
            },
            id="Slurm on v1",
        ),
        pytest.param("0::/\n", {"memory.max": 4000}, id="container on v2"),
        pytest.param(
            "4:memory:/docker/abc\n", {"memory/memory.limit_in_bytes": 4000}, id="container on v1"
        ),
    ],
)
def test_the_tightest_limit_above_the_process_is_found(tmp_path, groups, files):
    files = {f"sys/fs/cgroup/{name}": f"{limit}\n" for name, limit in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    assert min(cgroup_limits(tmp_path)) == 4000


def test_a_system_without_control_groups_has_no_limit(tmp_path):
    assert not list(cgroup_limits(tmp_path))
