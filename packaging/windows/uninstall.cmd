@echo off
rem Ends and removes TypeGuard. The policy and each user's own files stay.
rem Run it as an administrator.
"%~dp0app\python.exe" -X utf8 -m typeguard_daemon.desktop.windows.installer uninstall
exit /b %errorlevel%
