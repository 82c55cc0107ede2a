"""Submits the Spark sample to a local cluster of two executor processes, as a user would to a real one."""

import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy

SPARK = Path(os.environ["SPARK"])
FIND_GPUS = Path(__file__).resolve().parents[2] / "samples/spark/find-gpus.sh"
CLUSTER = "local-cluster[2,2,1024]"
PLACE = re.compile(r"executor (\d+), process (\d+), gpu (\w+), device (\S+), tasks (\d+), contexts (\d+)")
FAKE_GPUS = {"CULVERT_LIBRARY_PATH": str(SPARK / "fakes")}


def submit(*arguments, master=CLUSTER, settings=None, environment=None):
    """Does what spark-submit does. Everything listens on the loopback address alone."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "jars").symlink_to(SPARK / "jars")
        settings = {
            "spark.ui.enabled": "false",
            "spark.local.dir": home,
            "spark.task.maxFailures": "1",
            # No task starts until both executors are there.
            "spark.cores.max": "4",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "200s",
            **(settings or {}),
        }
        command = ["java", "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", "-cp", f"{home}/jars/*"]
        command += ["org.apache.spark.deploy.SparkSubmit", "--master", master, "--jars", os.environ["CULVERT_JAR"]]
        for key, value in settings.items():
            command += ["--conf", f"{key}={value}"]
        variables = {"SPARK_HOME": home, "SPARK_SCALA_VERSION": "2.13", "SPARK_LOCAL_IP": "127.0.0.1"}
        return subprocess.run(
            [*command, SPARK / "culvert-spark-sample.jar", *arguments],
            env={**os.environ, **variables, **(environment or {})},
            capture_output=True,
            text=True,
            timeout=400,
            check=False,
        )


def outputs(run, job):
    """What each run of a job printed."""
    if run.returncode != 0:
        raise AssertionError(f"the sample failed:\n{run.stdout}\n{run.stderr[-6000:]}")
    return [part.split("\n", 1)[1] for part in run.stdout.split("== ") if part.startswith(job)]


class Results(unittest.TestCase):
    POINTS = 3_000_001

    @classmethod
    def setUpClass(cls):
        random = numpy.random.default_rng(1)
        # So far from the origin that sums of squares would keep no digit, and sorted so that the partitions differ.
        table = 1e9 + random.normal(size=(250_000, 5)) @ random.normal(size=(5, 5))
        cls.table = table[numpy.argsort(table[:, 0])]
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "tåble 1.csv")
            numpy.savetxt(file, cls.table, delimiter=",", fmt="%.17g", newline="\r\n")
            jobs = ["pi", f"pca={file}", "devices"]
            # Where the fake's GPUs are in sight, a task that took one unasked would compute nothing.
            environment = {**FAKE_GPUS, "LC_ALL": "C.UTF-8"}
            cls.sample = submit("--partitions=1,7,16", f"--points={cls.POINTS}", *jobs, environment=environment)

    def test_the_estimate_is_the_same_for_any_partitions(self):
        estimates = outputs(self.sample, "pi")
        self.assertEqual(estimates, estimates[:1] * 3)
        inside = int(re.search(rf"from (\d+) of {self.POINTS} points", estimates[0])[1])
        chance = math.pi / 4
        self.assertAlmostEqual(inside / self.POINTS, chance, delta=4 * math.sqrt(chance * (1 - chance) / self.POINTS))

    def test_the_components_are_numpys_for_any_partitions(self):
        _, singular, directions = numpy.linalg.svd(self.table - 1e9 - (self.table - 1e9).mean(0), full_matrices=False)
        printed = outputs(self.sample, "pca")
        self.assertEqual(len(printed), 3)
        for output in printed:
            self.assertIn("rows: 250000, columns: 5", output)
            found = re.findall(r"variance (\S+), direction (.*)", output)
            variances = [float(variance) for variance, _ in found]
            numpy.testing.assert_allclose(variances, singular**2 / (len(self.table) - 1), rtol=1e-5)
            vectors = numpy.array([direction.split() for _, direction in found], dtype=float)
            numpy.testing.assert_allclose(abs(vectors @ directions.T), numpy.eye(5), atol=1e-4)

    def test_each_of_two_processes_keeps_one_context_on_the_cpu(self):
        places = PLACE.findall(outputs(self.sample, "devices")[-1])
        self.assertEqual(len({process for _, process, *_ in places}), 2)
        self.assertEqual(
            [(gpu, device, contexts) for _, _, gpu, device, _, contexts in places], [("none", "cpu", "1")] * 2
        )
        self.assertEqual(sum(int(tasks) for *_, tasks, _ in places), 16)


class Scheduling(unittest.TestCase):
    """Each worker finds two fake GPUs. They compute nothing, so only the placement is checked."""

    SETTINGS = (
        ("spark.worker.resource.gpu.discoveryScript", FIND_GPUS),
        ("spark.worker.resource.gpu.amount", 2),
        ("spark.executor.resource.gpu.amount", 2),
        ("spark.executor.cores", 2),
        ("spark.task.resource.gpu.amount", 1),
    )

    def test_each_task_takes_the_gpu_that_it_was_given(self):
        run = submit("--partitions=24", "devices", settings=dict(self.SETTINGS), environment=FAKE_GPUS)
        places = PLACE.findall(outputs(run, "devices")[0])
        self.assertEqual(
            [(executor, gpu, device, contexts) for executor, _, gpu, device, _, contexts in places],
            [(executor, gpu, f"cuda:{gpu}", "1") for executor in "01" for gpu in "01"],
        )
        self.assertEqual(sum(int(tasks) for *_, tasks, _ in places), 24)

    def test_a_gpu_that_was_given_and_is_absent_fails_the_job(self):
        settings = {**dict(self.SETTINGS), "spark.executorEnv.FAKE_NO_GPU": 1}
        run = submit("pi", settings=settings, environment=FAKE_GPUS)
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, r"pi failed: .*there is no cuda")

    def test_the_discovery_script_lists_no_address_where_there_is_no_gpu(self):
        printed = subprocess.check_output([FIND_GPUS], env={**os.environ, **FAKE_GPUS, "FAKE_NO_GPU": "1"}, text=True)
        self.assertEqual(printed, '{"name": "gpu", "addresses": []}\n')


class BadInput(unittest.TestCase):
    def test_each_bad_table_is_refused_with_its_cause(self):
        tables = {
            "ragged": ("1,2\n3,4\n5\n", "one row has . columns and another has ."),
            "heading": ("x,y\n1,2\n3,4\n", "the table has 'x', which is no finite number"),
            "nan": ("1,2\nNaN,4\n", "the table has 'NaN'"),
            "gap": ("1,2\n3,\n", "the table has ''"),
            "wide": ("1," * 2048 + "1\n", "a row has more than 2048 columns"),
            "short": ("1,2\n\n", "the table needs at least 2 rows, but has 1"),
            "empty": ("", "the table needs at least 2 rows, but has 0"),
            "absent": (None, "Input path does not exist"),
        }
        with tempfile.TemporaryDirectory() as folder:
            for name, (text, _) in tables.items():
                if text is not None:
                    Path(folder, name).write_text(text)
            run = submit("--partitions=2", *(f"pca={folder}/{name}" for name in tables), master="local[1]")
        self.assertEqual(run.returncode, 1)
        for name, (_, cause) in tables.items():
            self.assertRegex(run.stderr, f"/{name} failed: {cause}")

    def test_a_wrong_flag_gives_the_usage(self):
        run = submit("--partitions=4,0", "pi", master="local[1]")
        self.assertEqual(run.returncode, 2)
        self.assertIn("'--partitions=4,0' needs integers from 1 to 100000\nusage:", run.stderr)


if __name__ == "__main__":
    unittest.main()
