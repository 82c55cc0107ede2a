<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>culvert</groupId>
  <artifactId>culvert-parent</artifactId>
  <version>${revision}</version>
  <packaging>pom</packaging>

  <modules>
    <module>culvert</module>
    <module>culvert-jcuda</module>
    <module>culvert-polyglot</module>
    <module>../../samples/java</module>
    <module>../../bench/java</module>
  </modules>

  <properties>
    <!-- CMake runs SWIG first, and passes these two. -->
    <revision>0-SNAPSHOT</revision>
    <culvert.build>${maven.multiModuleProjectDirectory}/../../build/release</culvert.build>
    <culvert.output>${culvert.build}/java</culvert.output>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- CTest runs the tests, the same way here and in a bundle. -->
    <skipTests>true</skipTests>
    <junit.version>6.1.3</junit.version>
  </properties>

  <build>
    <directory>${culvert.output}/${project.artifactId}</directory>
    <finalName>${project.artifactId}</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <!-- A try block often holds an object only to close it. -->
            <compilerArgs>
              <arg>-Xlint:all,-try</arg>
              <arg>-Werror</arg>
            </compilerArgs>
            <useModulePath>false</useModulePath>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
          <configuration>
            <outputDirectory>${culvert.build}/stage/java</outputDirectory>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
              <palantirJavaFormat>
                <version>2.90.0</version>
                <formatJavadoc>true</formatJavadoc>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
          <executions>
            <execution>
              <phase>package</phase>
              <goals>
                <goal>copy-dependencies</goal>
              </goals>
              <configuration>
                <outputDirectory>${culvert.build}/stage/java</outputDirectory>
                <excludeGroupIds>culvert</excludeGroupIds>
                <stripVersion>true</stripVersion>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>lint</id>
      <properties>
        <culvert.output>${culvert.build}/java-lint</culvert.output>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <!-- A fence here follows a native call, which has ended by the time that it can throw. -->
                <arg>-Xplugin:ErrorProne -Xep:ReachabilityFenceUsage:OFF -XepExcludedPaths:.*/generated/.*</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
