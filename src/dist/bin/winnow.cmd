@echo off
rem Starts winnow. JAVA_HOME chooses the Java, unless one is bundled, and WINNOW_OPTS adds options for it.
setlocal
set "WINNOW_JAVA=java"
if defined JAVA_HOME set "WINNOW_JAVA=%JAVA_HOME%\bin\java"
if exist "%~dp0..\runtime\" set "WINNOW_JAVA=%~dp0..\runtime\bin\java"
"%WINNOW_JAVA%" -fullversion 2>&1 | findstr /r "version..2[5-9] version..[3-9][0-9]" >nul || (
  echo error: winnow needs Java 25 or newer. Set JAVA_HOME, or run: winget install EclipseAdoptium.Temurin.25.JRE 1>&2
  exit /b 2
)
set "WINNOW_CACHE="
if exist "%~dp0..\lib\winnow.aot" set WINNOW_CACHE="-XX:AOTCache=%~dp0..\lib\winnow.aot"
"%WINNOW_JAVA%" "@%~dp0..\lib\jvm.options" %WINNOW_CACHE% %WINNOW_OPTS% -jar "%~dp0..\lib\winnow.jar" %*
exit /b %ERRORLEVEL%
