@echo off
rem Starts winnow. JAVA_HOME chooses the Java, unless one is bundled, and WINNOW_OPTS adds options for it.
setlocal
set "WINNOW_JAVA=java"
if defined JAVA_HOME set "WINNOW_JAVA=%JAVA_HOME%\bin\java"
if exist "%~dp0..\runtime\" set "WINNOW_JAVA=%~dp0..\runtime\bin\java"
if not exist "%WINNOW_JAVA%.exe" where /q "%WINNOW_JAVA%" 2>nul || (
  echo error: winnow needs Java 17 or newer. Set JAVA_HOME, or run: winget install EclipseAdoptium.Temurin.21.JRE 1>&2
  exit /b 2
)
"%WINNOW_JAVA%" "@%~dp0..\lib\jvm.options" %WINNOW_OPTS% -jar "%~dp0..\lib\winnow.jar" %*
exit /b %ERRORLEVEL%
