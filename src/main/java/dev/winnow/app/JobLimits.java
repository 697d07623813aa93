package dev.winnow.app;

import com.sun.management.OperatingSystemMXBean;
import dev.winnow.duckdb.Engine;
import dev.winnow.options.Settings;
import java.lang.management.ManagementFactory;
import java.util.Map;

/**
 * The cores and memory that this process may use. Java knows a container's limits, but Slurm can
 * also hold a job to limits that only its environment tells.
 */
final class JobLimits {
  /** The rest is Java's, and what DuckDB allocates beyond its own accounting. */
  private static final double ENGINE_SHARE = 0.6;

  private JobLimits() {}

  static Engine.Limits of(Settings.Resources resources) {
    Map<String, String> environment = resources.http().environment();
    long cores = Math.min(Runtime.getRuntime().availableProcessors(), slurmCores(environment));
    long granted = resources.memory() > 0 ? resources.memory() : slurmMemory(environment);
    return new Engine.Limits(
        resources.threads() > 0 ? resources.threads() : (int) cores,
        (long) ((double) granted * ENGINE_SHARE),
        () ->
            resources.memory() > 0
                ? Long.MAX_VALUE
                : (long) ((double) machineMemory() * ENGINE_SHARE));
  }

  private static long slurmCores(Map<String, String> environment) {
    return number(
        environment,
        "SLURM_CPUS_PER_TASK",
        number(environment, "SLURM_CPUS_ON_NODE", Integer.MAX_VALUE));
  }

  private static long slurmMemory(Map<String, String> environment) {
    long perCore =
        number(environment, "SLURM_MEM_PER_CPU", 0) * number(environment, "SLURM_CPUS_ON_NODE", 1);
    long mebibytes = number(environment, "SLURM_MEM_PER_NODE", perCore);
    return mebibytes == 0 ? Long.MAX_VALUE : mebibytes << 20;
  }

  private static long number(Map<String, String> environment, String name, long otherwise) {
    String value = environment.getOrDefault(name, "");
    return value.matches("[1-9]\\d{0,8}") ? Long.parseLong(value) : otherwise;
  }

  private static long machineMemory() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }
}
