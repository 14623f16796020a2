plugins { java }

repositories {
    mavenLocal { content { includeGroup("dev.orrery") } }
    mavenCentral()
}

dependencies {
    implementation(platform("dev.orrery:orrery-bom:@version@"))
@dependencies@
    testRuntimeOnly("org.junit.jupiter:junit-jupiter-engine")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

tasks.withType<JavaCompile> { options.release = 17 }

tasks.test {
    useJUnitPlatform()
    testLogging {
        events("passed", "skipped", "failed")
        showStandardStreams = true // the seed, and what a search covered
        setExceptionFormat("full") // the steps that lead to a failure
    }
    // Gradle does not pass -Dorrery.seed and the like to tests by itself.
    systemProperties(providers.systemPropertiesPrefixedBy("orrery.").get())
    // Each search has a fresh seed, so an earlier pass does not stand for this one.
    outputs.upToDateWhen { false }
}
