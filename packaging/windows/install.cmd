@echo off
rem Installs or upgrades TypeGuard for every user. A policy.toml beside this file is installed too.
rem Run it as an administrator.
"%~dp0app\python.exe" -X utf8 -m typeguard_daemon.desktop.windows.installer install
exit /b %errorlevel%
