@echo off
rem Starts winnow. JAVA_HOME chooses the Java, and WINNOW_OPTS adds options for it.
setlocal
set "WINNOW_JAVA=java"
if defined JAVA_HOME set "WINNOW_JAVA=%JAVA_HOME%\bin\java"
"%WINNOW_JAVA%" "@%~dp0..\lib\jvm.options" %WINNOW_OPTS% -jar "%~dp0..\lib\winnow.jar" %*
exit /b %ERRORLEVEL%
