/** Campaigns on an Apache Spark cluster. {@link dev.orrery.spark.SparkCampaign} is the job. */
@NullMarked
package dev.orrery.spark;

import org.jspecify.annotations.NullMarked;
