<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>culvert</groupId>
    <artifactId>culvert-parent</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>culvert-polyglot</artifactId>
  <name>Culvert for the languages of GraalVM</name>

  <properties>
    <!-- The 25.0 line runs on a stock JDK from 17 on. -->
    <graal.version>25.0.5</graal.version>
    <!-- Each set of jars has a folder of its own, so that it is on no class path that does not ask for it. -->
    <stage>${culvert.build}/stage</stage>
  </properties>

  <dependencies>
    <dependency>
      <groupId>culvert</groupId>
      <artifactId>culvert</artifactId>
      <version>${revision}</version>
    </dependency>
    <dependency>
      <groupId>org.graalvm.truffle</groupId>
      <artifactId>truffle-api</artifactId>
      <version>${graal.version}</version>
    </dependency>
    <dependency>
      <groupId>org.graalvm.js</groupId>
      <artifactId>js-language</artifactId>
      <version>${graal.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console-standalone</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- Truffle's processor claims none of the annotations that it reads. -->
            <arg>-Xlint:-processing</arg>
          </compilerArgs>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.graalvm.truffle</groupId>
              <artifactId>truffle-dsl-processor</artifactId>
              <version>${graal.version}</version>
            </path>
          </annotationProcessorPaths>
          <generatedSourcesDirectory>${project.build.directory}/generated/truffle</generatedSourcesDirectory>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <outputDirectory>${stage}/polyglot</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>default</id>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${stage}/truffle</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>graaljs</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeGroupIds>org.graalvm.js,org.graalvm.regex,org.graalvm.shadowed</includeGroupIds>
              <outputDirectory>${stage}/graaljs</outputDirectory>
              <stripVersion>true</stripVersion>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
