package dev.orrery.suites.conform;

import dev.orrery.Result;
import java.util.List;

/** The result of a run, a sweep or a check of the flaws, with its test cases. */
record SuiteResult(Result result, List<TestCase> cases) {}
