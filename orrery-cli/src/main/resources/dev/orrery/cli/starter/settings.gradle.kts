rootProject.name = "orrery-starter"
